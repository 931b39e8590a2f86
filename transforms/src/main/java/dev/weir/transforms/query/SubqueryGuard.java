package dev.weir.transforms.query;

import dev.weir.api.plugin.Location;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Folding;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.relational.Column;
import dev.weir.transforms.relational.Relation;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A subquery is joined to every outer row, even if a {@code case}, an {@code or} or the like needs its value for only some. This keeps
 * it from rejecting the others: whatever in it can fail for an outer row gives null for a row that does not need it.
 */
final class SubqueryGuard {
    private final RowScope scope;
    private final Supplier<List<Node>> conditions;
    private final Location location;
    private @Nullable Node isNeeded;

    /** @param conditions gives those under which an outer row needs the subquery */
    SubqueryGuard(RowScope scope, Supplier<List<Node>> conditions, Location location) {
        this.scope = scope;
        this.conditions = conditions;
        this.location = location;
    }

    /** Has a relation, which has one row for each outer row, joined to the scope's rows. */
    void join(Relation subquery) {
        Relation guarded = guard(subquery, subquery.free());
        scope.add(new RowScope.Subquery(guarded, location));
    }

    /** What is computed from the subquery's one row belongs to the outer row. Below that, only what reads an outer column does. */
    private Relation guard(Relation relation, BitSet outer) {
        return relation instanceof Relation.Extend
                ? relation.mapInputs(input -> guard(input, outer))
                        .withNodes(node -> guard(Folding.fold(node), part -> true))
                : relation.mapAllNodes(node -> guard(node, part -> part.slots().intersects(outer)));
    }

    private Node guard(Node node, Predicate<Node> isOfOuterRow) {
        if (!node.canFail() || !isOfOuterRow.test(node)) {
            return node;
        } else if (!node.canFailItself() || isKey(node)) {
            return Nodes.withChildren(node, child -> guard(child, isOfOuterRow));
        }
        Node needed = isNeeded();
        return needed.equals(Nodes.TRUE) ? node : new Logic.Case(null, List.of(needed), List.of(node), Nodes.NULL);
    }

    /** Such an equality has to stay one, or its join would try every pair. */
    private static boolean isKey(Node node) {
        return node instanceof Comparison test && test.ifEqual() && !test.ifLess() && !test.ifGreater();
    }

    private Node isNeeded() {
        if (isNeeded == null) {
            List<Node> all = conditions.get();
            isNeeded = all.isEmpty() ? Nodes.TRUE : asColumn(Nodes.and(all));
        }
        return isNeeded;
    }

    private Node asColumn(Node condition) {
        Column column = scope.context.pool().add("needed", Type.BOOLEAN);
        scope.add(new RowScope.Subquery(
                new Relation.Extend(new Relation.OneRow(), List.of(column), List.of(condition)), location));
        return column.node();
    }
}
