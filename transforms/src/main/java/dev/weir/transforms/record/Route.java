package dev.weir.transforms.record;

import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.expressions.bind.RecordScope;
import dev.weir.expressions.eval.Evaluation;
import dev.weir.expressions.eval.Evaluator;
import dev.weir.expressions.eval.Node;
import dev.weir.values.Suggestions;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.Selection;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The {@code route} stage. */
public final class Route implements Plugin<Route.Config> {
    private static final String OTHER = "other";

    @Stage(
            type = "route",
            doc =
                    "Sends each record to the first port whose condition is true, or else to the port `other`. Later stages read a port with `from: STAGE.PORT`.",
            example = """
            routes:
              awful: delay > 60
              late: delay > 15
            discard: [other]""")
    public record Config(
            @Property("Each port's name and its condition, in order.")
            Map<Name, Expression> routes,

            @Property(value = "The ports that nobody reads.", mayBeEmpty = true)
            List<Name> discard) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        RecordScope scope = new RecordScope(context, context.input());
        List<String> ports = new ArrayList<>();
        List<Node> conditions = new ArrayList<>();
        config.routes().forEach((port, condition) -> {
            if (List.of(OTHER, "errors", StagePlan.MAIN).contains(port.text())) {
                context.error(
                        port.location(),
                        "cannot call a route \"" + port.text() + "\": that port has a meaning of its own.");
                return;
            }
            ports.add(port.text());
            conditions.add(scope.condition(condition));
        });
        ports.add(OTHER);
        Set<String> discarded = new HashSet<>();
        for (Name port : config.discard()) {
            if (!ports.contains(port.text())) {
                context.error(
                        port.location(), "has no port \"" + port.text() + "\"." + Suggestions.hint(port.text(), ports));
            }
            discarded.add(port.text());
        }
        FieldFlow flow =
                FieldFlow.passing(context.input()).reads(0, scope.used()).rejects(Evaluating.canFail(conditions));
        return new StagePlan(new Choose(conditions), context.input(), flow, ports, discarded);
    }

    private record Choose(List<Node> conditions) implements Transform {
        @Override
        public BatchTransformation open(TaskContext task, int input) {
            Evaluator evaluator = new Evaluator(conditions);
            return (batch, emitter) -> evaluator.run(batch, (part, run) -> {
                List<Selection> ports = choose(part.selection(), run);
                run.errors().report(part, emitter, (from, to) -> {
                    for (int port = 0; port < ports.size(); port++) {
                        emitter.emit(port, part.select(ports.get(port).between(from, to)));
                    }
                });
            });
        }

        /** Returns the rows for each port, in order. The last entry has the rows that meet no condition. */
        private List<Selection> choose(Selection rows, Evaluation run) {
            List<Selection> ports = new ArrayList<>();
            Selection open = rows;
            for (Node condition : conditions) {
                Selection chosen = run.select(condition, open);
                ports.add(chosen);
                open = open.without(chosen);
            }
            ports.add(open);
            return ports;
        }
    }
}
