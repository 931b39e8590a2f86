package dev.weir.transforms.record;

import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.FieldList;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code select} stage. */
public final class Select implements Plugin<Select.Config> {
    @Stage(
            type = "select",
            doc =
                    "Keeps the listed fields, in that order. A nested one comes to the top under its last name, or under its whole path if that name is taken.",
            example = "fields: [id, user.name, total]")
    public record Config(@Property("The fields' paths.") List<Name> fields) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        FieldList list = FieldList.bind(config.fields(), context);
        Schema schema = new Schema(list.fields(), Schema.Extent.CLOSED);
        return StagePlan.of(
                new Pick(schema, PathColumns.readers(list.references())),
                schema,
                list.feed(new FieldFlow().neverRejects()));
    }

    /** The step that gives each field of a schema the value of its expression. */
    public static StagePlan step(Schema input, Schema output, List<Node> expressions) {
        FieldFlow flow = new FieldFlow().neverRejects();
        for (int slot = 0; slot < output.size(); slot++) {
            Node value = expressions.get(slot);
            flow.feeds(output.field(slot).name(), 0, Nodes.fields(value, input));
            if (!(value instanceof Node.Slot)) {
                flow.reads(0, Nodes.fields(value, input)).rejects(flow.rejects() || value.canFail());
            }
        }
        return StagePlan.of(new Pick(output, List.copyOf(expressions)), output, flow);
    }

    private record Pick(Schema schema, List<Node> expressions) implements Evaluating {
        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            @Nullable Vector[] columns = new Vector[expressions.size()];
            for (int slot = 0; slot < columns.length; slot++) {
                columns[slot] = PathColumns.contents(expressions.get(slot), run);
            }
            run.errors().emit(input, input.with(schema.shape(), columns), emitter);
        }
    }
}
