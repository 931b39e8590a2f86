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
 * Keeps a subquery from rejecting outer rows that do not need its value. A subquery is joined to every outer row, even if a {@code case},
 * an {@code or} or the like needs it for only some. The guard makes each expression in it that can fail for an outer row give null instead
 * for the rows that do not need it.
 */
final class SubqueryGuard {
    private final RowScope scope;
    private final Supplier<List<Node>> conditions;
    private final Location location;
    private @Nullable Node isNeeded;

    /**
     * @param conditions supplies the conditions under which an outer row needs the subquery
     */
    SubqueryGuard(RowScope scope, Supplier<List<Node>> conditions, Location location) {
        this.scope = scope;
        this.conditions = conditions;
        this.location = location;
    }

    /** Guards a relation that has one row for each outer row, and adds it to the subqueries that the scope will join. */
    void join(Relation subquery) {
        Relation guarded = guard(subquery, subquery.free());
        scope.add(new RowScope.Subquery(guarded, location));
    }

    /**
     * Guards the expressions that are evaluated for an outer row: all those computed from the subquery's single result row and, below that
     * row, only those that read an outer column.
     */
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

    /** Whether a node is an equality, which may be a join key. It must not be wrapped in a guard, or its join would try every pair. */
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
