package dev.weir.transforms.record;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.EventBuffer;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code explode} stage. */
public final class Explode implements Plugin<Explode.Config> {
    @Stage(
            type = "explode",
            doc =
                    "Gives one record for each element of an array, with the element in the array's place. For a map or a record it gives each entry, as a record with a `key` and a `value`.",
            example = "field: items")
    public record Config(
            @Property("The path of the array or the map.") Name field,

            @Property(
                    value = "Whether a record whose array is empty or null is kept, with a null in its place.",
                    fallback = "false")
            boolean outer) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        RecordScope scope = new RecordScope(context, context.input());
        FieldRef field = scope.field(config.field());
        Typed array = Entries.hasKeys(field.type())
                ? Entries.of(Typed.of(field))
                : new TypeRules(context)
                        .require(Typed.of(field), Need.ARRAY, config.field().location());
        Field element = new Field(
                        "", array.type().is(Type.Kind.ARRAY) ? array.type().element() : array.type())
                .withDeclared(field.field().declared());
        Schema schema = field.slot() < 0
                ? context.input()
                : Schemas.put(
                        context.input(),
                        field.path(),
                        element,
                        context,
                        config.field().location());
        return StagePlan.of(
                new Spread(schema, array.node(), field, config.outer()),
                schema,
                FieldFlow.passing(schema).reads(0, scope.used()));
    }

    /** Plans a step that emits a record for each element of an array. The element is in one more field, after those of the input. */
    public static StagePlan step(Schema input, Schema output, Node array, boolean outer) {
        List<String> read = Nodes.fields(array, input);
        return StagePlan.of(
                new Spread(output, array, FieldRef.at(output, input.size()), outer),
                output,
                FieldFlow.passing(input)
                        .feeds(output.field(input.size()).name(), 0, read)
                        .reads(0, read)
                        .rejects(array.canFail()));
    }

    private record Spread(Schema schema, Node array, FieldRef field, boolean outer) implements Transform {
        @Override
        public BatchTransformation open(TaskContext task, int input) {
            int mostRows = task.batchRows();
            return (batch, emitter) -> {
                RowErrors errors = new RowErrors(batch);
                Vector arrays = array.evaluate(batch, errors);
                errors.report(
                        batch,
                        emitter,
                        (from, to) ->
                                spread(batch.select(batch.selection().between(from, to)), arrays, mostRows, emitter));
            };
        }

        private void spread(Batch batch, Vector arrays, int mostRows, BatchEmitter emitter) throws IOException {
            Vector roots =
                    field.path().isTopLevel() || field.slot() < 0 ? ConstantVector.NULL : batch.column(field.slot());
            int[] rows = new int[mostRows];
            List<@Nullable Object> contents = new ArrayList<>();
            long bytes = 0;
            for (int i = 0; i < batch.count(); i++) {
                int row = batch.selection().rows()[i];
                List<?> elements = arrays.content(row) instanceof List<?> list && !list.isEmpty()
                        ? list
                        : Collections.nCopies(outer ? 1 : 0, null);
                for (Object element : elements) {
                    rows[contents.size()] = row;
                    // Each element of a nested array gets its own copy of the records around it.
                    Object content =
                            field.path().isTopLevel() ? element : field.path().replace(roots.value(row), element);
                    contents.add(content);
                    bytes += field.path().isTopLevel() ? 0 : EventBuffer.bytesOf(content);
                    if (contents.size() == mostRows || bytes >= Batch.MOST_BYTES) {
                        emit(batch, rows, contents, emitter);
                        bytes = 0;
                    }
                }
            }
            emit(batch, rows, contents, emitter);
        }

        /** Emits the listed rows with these contents in the array's field, and empties the list. */
        private void emit(Batch batch, int[] rows, List<@Nullable Object> contents, BatchEmitter emitter)
                throws IOException {
            int count = contents.size();
            if (count == 0) {
                return;
            }
            VectorBuilder column = new VectorBuilder(count);
            for (int i = 0; i < count; i++) {
                column.set(i, contents.get(i));
            }
            contents.clear();
            Batch taken = batch.take(Arrays.copyOf(rows, count), count);
            @Nullable Vector[] columns = taken.columns(schema.size());
            columns[field.slot()] = column.build();
            emitter.emit(taken.with(schema.shape(), columns));
        }
    }
}
