package dev.weir.transforms.record;

import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The {@code drop} stage. */
public final class Drop implements Plugin<Drop.Config> {
    @Stage(type = "drop", doc = "Removes the listed fields.", example = "fields: [password, user.email]")
    public record Config(@Property("The fields' paths.") List<Name> fields) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema input = context.input();
        Schema schema = input;
        List<FieldRef> nested = new ArrayList<>();
        for (Name name : config.fields()) {
            FieldRef field = context.field(input, name);
            schema = Schemas.remove(schema, field.path());
            if (field.slot() >= 0 && !field.path().isTopLevel()) {
                nested.add(field);
            }
        }
        if (schema.size() == 0 && schema.extent() == Schema.Extent.CLOSED) {
            context.error(context.locate("fields"), "drops every field.");
        }
        int[] kept = schema.names().stream().mapToInt(input::indexOf).toArray();
        return StagePlan.of(
                new Remove(schema, lastElementsFirst(nested), kept),
                schema,
                FieldFlow.passing(schema).neverRejects());
    }

    /**
     * Orders nested paths for removal, deepest first and then highest index first, because removing an array element shifts those after it.
     */
    static List<FieldRef> lastElementsFirst(List<FieldRef> fields) {
        Comparator<FieldRef> deepest =
                Comparator.comparingInt(field -> field.path().steps().size());
        return fields.stream()
                .distinct()
                .sorted(deepest.thenComparingInt(Drop::lastIndex).reversed())
                .toList();
    }

    private static int lastIndex(FieldRef field) {
        return field.path().steps().get(field.path().steps().size() - 1) instanceof Integer index ? index : -1;
    }

    private record Remove(Schema schema, List<FieldRef> nested, int[] kept) implements Evaluating {
        @Override
        public List<Node> expressions() {
            return List.of();
        }

        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            PathColumns.remove(nested, run);
            run.errors().emit(input, run.batch().project(schema.shape(), kept), emitter);
        }
    }
}
