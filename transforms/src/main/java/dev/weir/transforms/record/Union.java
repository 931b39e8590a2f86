package dev.weir.transforms.record;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.expressions.bind.TypeRules;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Cast;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code union} stage. */
public final class Union implements Plugin<Union.Config> {
    @Stage(
            type = "union",
            inputs = Stage.Inputs.MANY,
            doc =
                    "Gives the records of all its inputs. Fields are matched by name, and one that an input lacks is absent from its records.",
            example = "from: [january, february]")
    public record Config() {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        List<int[]> placements = new ArrayList<>();
        Schema schema = merge(context, placements);
        FieldFlow flow = new FieldFlow().neverRejects();
        List<Align> alignments = new ArrayList<>();
        for (Schema input : context.inputs()) {
            int[] sources = new int[schema.size()];
            Arrays.fill(sources, -1);
            int[] targets = placements.get(alignments.size());
            Map<Integer, Node> widened = new TreeMap<>();
            for (int slot = 0; slot < input.size(); slot++) {
                Field field = input.field(slot);
                int target = targets[slot];
                sources[target] = slot;
                flow.feeds(schema.field(target).name(), alignments.size(), List.of(field.name()));
                if (Cast.widen(
                                new Node.Slot(slot),
                                field.type(),
                                schema.field(target).type(),
                                context.zone())
                        instanceof Call cast) {
                    widened.put(target, cast);
                    flow.reads(alignments.size(), List.of(field.name())).rejects(true);
                }
            }
            alignments.add(new Align(schema, sources, widened));
        }
        return StagePlan.of(new Merge(alignments), schema, flow);
    }

    /** The step that unites inputs which all have this schema. */
    public static StagePlan step(Schema schema, int inputs) {
        FieldFlow flow = new FieldFlow().neverRejects();
        IntStream.range(0, inputs)
                .forEach(input -> schema.names().forEach(name -> flow.feeds(name, input, List.of(name))));
        Align same = new Align(schema, IntStream.range(0, schema.size()).toArray(), Map.of());
        return StagePlan.of(new Merge(Collections.nCopies(inputs, same)), schema, flow);
    }

    /**
     * Merges the schemas of the stage's inputs by field name.
     *
     * @param placements receives, for each input, the output slot of each of its fields
     */
    private static Schema merge(StageContext context, List<int[]> placements) {
        Schema merged = new Schema(
                List.of(),
                context.inputs().stream()
                        .map(Schema::extent)
                        .max(Comparator.naturalOrder())
                        .orElseThrow());
        for (Schema input : context.inputs()) {
            List<Field> fields = new ArrayList<>(merged.fields());
            int[] targets = merged.match(input.names());
            for (int slot = 0; slot < targets.length; slot++) {
                if (targets[slot] < 0) {
                    targets[slot] = fields.size();
                    fields.add(input.field(slot));
                } else {
                    fields.set(targets[slot], unite(fields.get(targets[slot]), input.field(slot), context, "from"));
                }
            }
            placements.add(targets);
            merged = new Schema(fields, merged.extent());
        }
        return merged;
    }

    /**
     * Returns a field whose type holds the values of both fields. If there is no such type, it reports a mismatch at the given property.
     */
    static Field unite(Field known, Field field, StageContext context, String property) {
        Optional<Type> common = known.type().common(field.type());
        if (common.equals(Optional.of(Type.DOUBLE))
                && (known.type().isExact() || field.type().isExact())) {
            // A double cannot hold every exact number, so each value stays what it is.
            common = Optional.of(Type.ANY);
        } else if (common.isEmpty()) {
            new TypeRules(context)
                    .mismatch(
                            new Typed(Typed.NULL.node(), known),
                            new Typed(Typed.NULL.node(), field),
                            "unite",
                            context.locate(property));
        }
        return known.unitedWith(field, common.orElse(Type.ANY));
    }

    private record Merge(List<Align> alignments) implements Transform {
        @Override
        public BatchTransformation open(TaskContext task, int input) {
            return alignments.get(input).open(task, input);
        }
    }

    /** @param widened the casts of the fields whose type changes, by their slots in the output */
    private record Align(Schema schema, int[] sources, Map<Integer, Node> widened) implements Evaluating {
        @Override
        public List<Node> expressions() {
            return List.copyOf(widened.values());
        }

        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            @Nullable Vector[] columns = input.project(schema.shape(), sources).columns(sources.length);
            widened.forEach((slot, cast) -> columns[slot] = widen(input.column(sources[slot]), cast, run));
            run.errors().emit(input, input.with(schema.shape(), columns), emitter);
        }

        /** Casts a column to its wider type. A value that was absent stays absent, instead of becoming null. */
        private static Vector widen(Vector original, Node cast, Evaluation run) {
            Vector values = run.values(cast);
            Selection rows = run.survivors(run.batch().selection());
            Selection absent = rows.filter(row -> values.isNull(row) && RawJson.isAbsent(original.content(row)));
            return absent.isEmpty()
                    ? values
                    : run.eachRow(
                            rows,
                            row -> RawJson.isAbsent(original.content(row)) ? RawJson.ABSENT : values.content(row));
        }
    }
}
