package dev.weir.transforms.relational;

import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.group.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Splits a {@code count(distinct x)} over a whole table into two aggregates. The first groups by the value, which spreads the work over all
 * reducers, and the second counts those groups. As one step, it would sort all the values in a single reducer.
 */
final class DistinctCounts {
    private DistinctCounts() {}

    /**
     * Returns the two-step form. It is empty unless the aggregate has no keys, cannot fail, has exactly one distinct count, and otherwise
     * has only measures whose partial results can be merged.
     */
    static Optional<Relation> rewrite(Relation.Aggregate aggregate, ColumnPool pool) {
        List<Measure> unmergeable = aggregate.measures().stream()
                .filter(measure -> !measure.isMergeable())
                .toList();
        if (!aggregate.keys().isEmpty()
                || aggregate.canFail()
                || unmergeable.size() != 1
                || unmergeable.get(0).kind() != Measure.Kind.COUNT_DISTINCT) {
            return Optional.empty();
        }
        Measure counted = unmergeable.get(0);
        Node filter = counted.filter();
        Column value = pool.add("value", counted.argument().type());
        Relation input = new Relation.Extend(
                aggregate.input(),
                List.of(value),
                List.of(filter == null ? counted.argument() : Nodes.choose(filter, counted.argument(), Nodes.NULL)));

        List<Column> partials = new ArrayList<>();
        List<Measure> partialMeasures = new ArrayList<>();
        List<Column> totals = pool.copy(aggregate.results());
        List<Measure> totalMeasures = new ArrayList<>();
        List<Node> results = new ArrayList<>();
        for (int i = 0; i < totals.size(); i++) {
            Measure measure = aggregate.measures().get(i);
            boolean isCount = measure.kind() == Measure.Kind.COUNT;
            if (measure.isMergeable()) {
                Column partial = pool.add(totals.get(i).field());
                partials.add(partial);
                partialMeasures.add(measure);
                totalMeasures.add(new Measure(isCount ? Measure.Kind.SUM : measure.kind(), partial.node(), null));
            } else {
                totalMeasures.add(new Measure(Measure.Kind.COUNT, value.node(), null));
            }
            // With no rows, a sum of counts is null.
            results.add(
                    isCount
                            ? new Logic.Coalesce(List.of(totals.get(i).node(), new Node.Constant(0L)), false)
                            : totals.get(i).node());
        }
        Relation byValue = new Relation.Aggregate(
                input,
                List.of(value),
                partials,
                partialMeasures,
                List.of(),
                Relation.Origin.ofPlanner(
                        pool, "the values that are counted", aggregate.origin().location()));
        return Optional.of(new Relation.Extend(
                new Relation.Aggregate(byValue, List.of(), totals, totalMeasures, List.of(), aggregate.origin()),
                aggregate.results(),
                results));
    }
}
