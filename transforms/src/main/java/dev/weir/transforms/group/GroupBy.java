package dev.weir.transforms.group;

import dev.weir.api.keyed.Stateful;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.table.StreamState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The {@code group-by} stage. */
public final class GroupBy implements Plugin<GroupBy.Config> {
    @Stage(
            type = "group-by",
            doc =
                    "Gives one record for each group of records with equal keys. With no keys it gives one record, even for no input.",
            example = """
            keys: [carrier]
            aggregates:
              flights: count(*)
              spread: max(delay) - min(delay)""")
    public record Config(
            @Property(value = "The fields to group by. Null keys form one group.", mayBeEmpty = true)
            List<Name> keys,

            @Property(value = "Each new field's name and its expression over aggregates and keys.", mayBeEmpty = true)
            Map<Name, Expression> aggregates,

            @Property(
                    value =
                            "On a stream: whether each batch gives the running totals of all the groups, or of those that it has changed.",
                    fallback = "all")
            Emit emit,

            @Property(StreamState.EXPIRE) Optional<Duration> expire) {}

    /** Which groups each batch of a stream emits. */
    public enum Emit {
        ALL,
        CHANGED
    }

    @Override
    public StagePlan plan(Config config, StageContext context) {
        if (config.keys().isEmpty() && config.aggregates().isEmpty()) {
            context.error(context.locate("aggregates"), "needs keys, aggregates or both.");
        }
        Grouping grouping = new Grouping(config.keys(), context);
        config.aggregates().forEach((name, expression) -> grouping.add(name, expression, null, Set.of()));
        grouping.carry(config.expire(), config.emit() == Emit.ALL ? Stateful.Output.ALL : Stateful.Output.CHANGED);
        return grouping.plan();
    }

    /**
     * Plans a grouping step from expressions that are already bound. Its output has the keys and then the measures' results.
     *
     * @param alwaysPresent the keys of groups that are emitted even if they have no records. If there are any, the step needs a second
     *     input of one record
     * @param layout a description of what the step computes, which must differ for any different computation
     */
    public static StagePlan step(
            Schema input,
            Schema output,
            List<Node> keys,
            List<Measure> measures,
            List<List<Node.Constant>> alwaysPresent,
            String layout) {
        Measures all = new Measures(
                keys.size(),
                Stream.concat(keys.stream().map(Measure::ofKey), measures.stream())
                        .toList());
        FieldFlow flow = new FieldFlow().neverRejects();
        List<Node> outputs = new ArrayList<>();
        for (Measure measure : all.list()) {
            Field field = output.field(outputs.size());
            for (Node node : measure.nodes()) {
                flow.feeds(field.name(), 0, Nodes.fields(node, input))
                        .reads(0, Nodes.fields(node, input))
                        .rejects(flow.rejects() || node.canFail());
            }
            outputs.add(new Node.Slot(outputs.size(), field.type()));
        }
        Aggregation aggregation = new Aggregation(
                all,
                outputs,
                output,
                new StreamState(all.folds(), Duration.ZERO),
                Stateful.Output.ALL,
                layout + " " + all.folds());
        return StagePlan.of(
                alwaysPresent.isEmpty() ? aggregation : new WithEmptyGroups(aggregation, alwaysPresent), output, flow);
    }
}
