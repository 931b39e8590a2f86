package dev.weir.transforms.relational;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.StageContext;
import dev.weir.expressions.eval.Folding;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Turns each join whose right side uses the left's columns, as a correlated subquery does, into ordinary joins. */
record Decorrelation(ColumnPool pool, StageContext context, Map<Relation, Relation> definitions) {

    static Relation apply(Relation root, ColumnPool pool, StageContext context) {
        return new Decorrelation(pool, context, new IdentityHashMap<>()).rewrite(root);
    }

    /** Decorrelates a relation. It works from the outermost query inwards, so the given relation uses no outer columns. */
    private Relation rewrite(Relation relation) {
        if (relation instanceof Relation.Reference use) {
            if (!definitions.containsKey(use.definition())) {
                definitions.put(use.definition(), rewrite(use.definition()));
            }
            return new Relation.Reference(requireNonNull(definitions.get(use.definition())), use.from(), use.columns());
        }
        if (!(relation instanceof Relation.Joined join) || join.right().free().isEmpty()) {
            return relation.mapInputs(this::rewrite);
        }
        Relation left = rewrite(join.left());
        // A constant such as a date plus an interval counts as something that can fail until it has been worked out.
        Relation correlated = join.right().mapAllNodes(Folding::fold);
        if (join.isInner()) {
            return inner(join, left, correlated).where(join.conditions());
        }
        List<Node> conditions = new ArrayList<>();
        Relation right = pullUp(correlated, conditions);
        conditions.addAll(join.conditions());
        return right.free().isEmpty()
                ? join.with(join.kind(), left, rewrite(right), conditions)
                : throughDomain(join, join.kind(), left, correlated, join.conditions());
    }

    /** Decorrelates an inner join. Operators of the right side that work row by row are moved above the join. */
    private Relation inner(Relation.Joined join, Relation left, Relation right) {
        if (right instanceof Relation.OneRow) {
            return left;
        } else if (right.free().isEmpty()) {
            return join.with(Join.Kind.INNER, left, rewrite(right), List.of());
        } else if (right instanceof Relation.Filter
                || right instanceof Relation.Extend
                || right instanceof Relation.Repeat
                || right instanceof Relation.Unnest) {
            return right.mapInputs(input -> inner(join, left, input));
        } else if (right instanceof Relation.Joined both && both.isInner()) {
            return inner(both, inner(join, left, both.left()), both.right()).where(both.conditions());
        } else if (right instanceof Relation.Aggregate total && total.keys().isEmpty()) {
            // A row of the left that has no group gets the results for no rows, such as a count of 0.
            return DomainPushdown.withResultsOfNothing(
                    total, pool, renamed -> joinDomain(join, Join.Kind.LEFT, left, renamed, List.of(), true));
        }
        return throughDomain(join, Join.Kind.INNER, left, right, List.of());
    }

    /**
     * Removes the conditions that use outer columns from a relation and adds them to {@code pulled}, where they can be evaluated on the
     * join's pairs instead.
     */
    private static Relation pullUp(Relation relation, List<Node> pulled) {
        if (relation instanceof Relation.Extend || relation instanceof Relation.Sorted) {
            return relation.mapInputs(input -> pullUp(input, pulled));
        } else if (relation instanceof Relation.Filter filter) {
            Relation input = pullUp(filter.input(), pulled);
            return input.where(keep(filter.conditions(), input.columns(), pulled));
        } else if (!(relation instanceof Relation.Joined join) || join.kind() == Join.Kind.FULL) {
            return relation;
        } else {
            Relation left = pullUp(join.left(), pulled);
            return join.with(
                    join.kind(),
                    left,
                    join.right(),
                    join.isInner() ? keep(join.conditions(), join.columns(), pulled) : join.conditions());
        }
    }

    /**
     * Returns the conditions that stay in place, and adds the others to {@code pulled}. A condition that can fail is also pulled if an
     * earlier one was, because the earlier one may be what keeps it from failing.
     */
    private static List<Node> keep(List<Node> conditions, List<Column> own, List<Node> pulled) {
        BitSet ids = Column.ids(own);
        List<Node> kept = new ArrayList<>();
        for (Node condition : Conditions.split(conditions)) {
            // An equality between columns may be a join's key, and has to stay with that join.
            boolean mayBeKey = Conditions.Equality.of(condition)
                    .filter(test -> !test.right().slots().isEmpty())
                    .isPresent();
            boolean follows = !pulled.isEmpty() && condition.canFail() && !mayBeKey;
            (Conditions.isWithin(condition, ids) && !follows ? kept : pulled).add(condition);
        }
        return kept;
    }

    private Relation throughDomain(
            Relation.Joined join, Join.Kind kind, Relation left, Relation right, List<Node> conditions) {
        return joinDomain(join, kind, left, right, conditions, false);
    }

    /**
     * Evaluates the right side once for each distinct value of the outer columns that it uses, and joins on those columns.
     *
     * @param skipsEmpty whether the right side is an aggregate with no keys, whose row may be left out where it has no input
     */
    private Relation joinDomain(
            Relation.Joined join,
            Join.Kind kind,
            Relation left,
            Relation right,
            List<Node> conditions,
            boolean skipsEmpty) {
        List<Column> outer = right.free().stream().mapToObj(pool::get).toList();
        DomainPushdown pushdown = new DomainPushdown(left, outer, right, join.location(), pool, context);
        DomainPushdown.Pushed pushed = skipsEmpty ? pushdown.grouped((Relation.Aggregate) right) : pushdown.push(right);
        List<Node> all = new ArrayList<>();
        for (int i = 0; i < outer.size(); i++) {
            all.add(Conditions.equal(outer.get(i), pushed.domain().get(i), pushdown.readsLeft()));
        }
        all.addAll(conditions);
        definitions.put(left, left);
        return join.with(
                kind,
                pushdown.readsLeft() ? new Relation.Reference(left, left.columns(), left.columns()) : left,
                rewrite(pushed.relation()),
                all);
    }
}
