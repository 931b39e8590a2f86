package dev.weir.transforms.relational;

import dev.weir.api.plugin.Location;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.group.Measure;
import dev.weir.transforms.group.WindowColumn;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Rewrites a window that only aggregates whole partitions, as in {@code x / sum(x) over ()}, to an aggregate that is joined back to the
 * rows. The totals are usually few enough to broadcast, so rows from files are read a second time instead of being shuffled. No rows are
 * sorted.
 */
final class WindowTotals {
    private WindowTotals() {}

    /**
     * Returns the rewritten window. It is empty if the window computes anything else, can fail, or has an input that is costly to read
     * twice.
     */
    static Optional<Relation> rewrite(Relation.Windowed window, ColumnPool pool, Location location) {
        List<Measure> measures = new ArrayList<>();
        for (WindowColumn function : window.functions()) {
            if (!(function instanceof WindowColumn.Framed framed
                    && framed.coversWholeGroup()
                    && framed.measure().isMergeable())) {
                return Optional.empty();
            }
            measures.add(framed.measure());
        }
        boolean canFail = window.canFail()
                || window.keys().stream().anyMatch(key -> key.node().canFail());
        if (!window.order().isEmpty() || canFail || !isCheapToRepeat(window.input())) {
            return Optional.empty();
        }
        Relation totals = new Relation.Aggregate(
                window.input(),
                window.keys(),
                window.results(),
                measures,
                List.of(),
                Relation.Origin.ofPlanner(pool, "a window's totals", location));
        List<Column> keys = pool.copy(window.keys());
        // Pruning gives the totals their own copy of the input, with only the columns that they need. They can then be
        // complete before the
        // rows are read for the join.
        Relation renamed = new Relation.Project(
                new Relation.Extend(
                        Pruning.apply(totals, totals.columns()),
                        keys,
                        window.keys().stream().map(Column::node).toList()),
                Column.concat(keys, window.results()));
        List<Node> conditions = IntStream.range(0, keys.size())
                .mapToObj(i -> Conditions.equal(window.keys().get(i), keys.get(i), true))
                .toList();
        return Optional.of(new Relation.Joined(Join.Kind.LEFT, window.input(), renamed, conditions, false, location));
    }

    /**
     * Whether the rows come from one of the stage's inputs through row-by-row operators alone. None of those may be able to fail, or its
     * rejected records would be reported twice.
     */
    private static boolean isCheapToRepeat(Relation rows) {
        boolean isRowByRow =
                rows instanceof Relation.Filter || rows instanceof Relation.Extend || rows instanceof Relation.Project;
        return rows instanceof Relation.Scan
                || (isRowByRow
                        && !rows.canFail()
                        && isCheapToRepeat(rows.inputs().get(0)));
    }
}
