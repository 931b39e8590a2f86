package dev.weir.transforms.record;

import dev.weir.api.event.FieldPath;
import dev.weir.api.event.FieldRef;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.bind.Typed;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans a stage that sets fields one after another, each seeing those before it. */
final class Assignments {
    private final StageContext context;
    private final List<FieldRef> targets = new ArrayList<>();
    private final List<Node> values = new ArrayList<>();
    private final Set<String> reads = new LinkedHashSet<>();

    /** The input fields that each field's present value comes from. */
    private final Map<String, Set<String>> origins = new LinkedHashMap<>();

    private Schema schema;

    Assignments(StageContext context) {
        this.context = context;
        this.schema = context.input();
        schema.names().forEach(name -> origins.put(name, Set.of(name)));
    }

    /** The fields so far. */
    Schema schema() {
        return schema;
    }

    /**
     * @param scope the scope in which the value was bound, which knows the fields that it reads
     */
    void add(Name name, Typed value, RecordScope scope) {
        FieldPath path = Schemas.target(schema, name.text());
        Set<String> from =
                new LinkedHashSet<>(path.isTopLevel() ? Set.of() : origins.getOrDefault(path.root(), Set.of()));
        scope.used().forEach(used -> from.addAll(origins.getOrDefault(used, Set.of())));
        origins.put(path.root(), from);
        reads.addAll(from);
        schema = Schemas.put(schema, path, value.field(), context, name.location());
        targets.add(new FieldRef(schema.indexOf(path.root()), path, value.field()));
        values.add(value.node());
    }

    StagePlan plan() {
        FieldFlow flow = new FieldFlow().reads(0, reads);
        origins.forEach((field, from) -> flow.feeds(field, 0, from));
        flow.rejects(Evaluating.canFail(values)
                || targets.stream().anyMatch(target -> !target.path().isTopLevel()));
        return StagePlan.of(new Assign(schema, List.copyOf(targets), List.copyOf(values)), schema, flow);
    }

    private record Assign(Schema schema, List<FieldRef> targets, List<Node> expressions) implements Evaluating {
        @Override
        public void transform(Batch input, Evaluation run, BatchEmitter emitter) throws IOException {
            for (int i = 0; i < targets.size(); i++) {
                PathColumns.set(targets.get(i), run.values(expressions.get(i)), schema.shape(), run);
            }
            run.errors().emit(input, run.batch(), emitter);
        }
    }
}
