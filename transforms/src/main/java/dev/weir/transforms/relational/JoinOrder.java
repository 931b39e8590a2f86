package dev.weir.transforms.relational;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Folding;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Orders one set of inner joins, with the semi and anti joins on top of it. It greedily takes the join with the fewest estimated rows next,
 * and takes a cross product only when no condition connects two parts.
 */
final class JoinOrder {

    /** With more parts than this, only joins with the first part are considered. */
    private static final int MOST_COMPARED = 40;

    private final Pushdown pushdown;
    private final Estimates estimates;
    private final Relation.Joined top;
    private final List<Relation> tables = new ArrayList<>();
    private final List<Relation.Joined> filteringJoins = new ArrayList<>();
    private final List<Node> pending = new ArrayList<>();

    /** Sets of columns that the conditions make equal. */
    private final List<BitSet> equalColumns = new ArrayList<>();

    /** Tables that have been joined so far. */
    private record Part(Relation relation, BitSet columns) {

        Part(Relation relation) {
            this(relation, Column.ids(relation.columns()));
        }
    }

    /** A join that could be the next. */
    private record Candidate(int first, int second, List<Node> conditions, boolean isProduct, double rows) {}

    JoinOrder(Pushdown pushdown, Estimates estimates, Relation.Joined top) {
        this.pushdown = pushdown;
        this.estimates = estimates;
        this.top = top;
    }

    static boolean canReorder(Relation.Joined join) {
        return join.isInner() || (!join.kind().pairs() && !join.canFail());
    }

    /**
     * Returns the reordered joins.
     *
     * @param conditions further conditions on the joined rows
     */
    Relation join(List<Node> conditions) {
        flatten(top);
        pending.addAll(conditions);
        List<Node> all = Conditions.split(pending.stream().map(Folding::fold).toList());
        pending.clear();
        pending.addAll(all);
        findEqualColumns();
        List<Part> parts = new ArrayList<>();
        for (Relation table : tables) {
            parts.add(new Part(filtered(table, all)));
        }
        parts.forEach(part -> estimates.rows(part.relation()));
        equalColumns.forEach(estimates::shareValues);
        List<Relation.Joined> waiting = new ArrayList<>();
        for (Relation.Joined join : filteringJoins) {
            waiting.add(withPlannedRight(join));
        }
        parts.replaceAll(part -> withSmallFilters(part, waiting));
        while (parts.size() > 1) {
            Candidate best = best(parts);
            parts.set(best.first(), join(parts.get(best.first()), parts.get(best.second()), best.conditions()));
            parts.remove(best.second());
        }
        Relation joined = parts.get(0).relation();
        for (Relation.Joined join : waiting) {
            joined = join.withInputs(List.of(joined, join.right()));
        }
        return joined.where(pending);
    }

    @SuppressWarnings("ReferenceEquality")
    private void flatten(Relation original) {
        Relation relation = pushdown.inlined(original);
        // A condition that can fail is not moved away from the tables that it was written for. The exception is a
        // join's equality, which
        // has to be planned together with the other joins' conditions.
        boolean staysBelow = relation != top
                && relation.nodes().stream()
                        .flatMap(node -> Nodes.conjuncts(node).stream())
                        .anyMatch(part -> part.canFail()
                                && (relation instanceof Relation.Filter
                                        || Conditions.Equality.of(part).isEmpty()));
        if (relation instanceof Relation.Filter filter && !staysBelow) {
            flatten(filter.input());
            pending.addAll(filter.conditions());
        } else if (relation instanceof Relation.Joined join && join.isInner() && !staysBelow) {
            flatten(join.left());
            flatten(join.right());
            pending.addAll(join.conditions());
        } else if (relation instanceof Relation.Joined join && !join.kind().pairs() && !join.canFail()) {
            flatten(join.left());
            filteringJoins.add(join);
        } else {
            tables.add(relation);
        }
    }

    private void findEqualColumns() {
        for (Node condition : pending) {
            Conditions.Equality.of(condition)
                    .filter(test -> !test.matchesNulls()
                            && test.left() instanceof Node.Slot
                            && test.right() instanceof Node.Slot
                            && !condition.canFail())
                    .ifPresent(test -> {
                        BitSet merged = condition.slots();
                        equalColumns.stream()
                                .filter(merged::intersects)
                                .toList()
                                .forEach(merged::or);
                        equalColumns.removeIf(merged::intersects);
                        equalColumns.add(merged);
                    });
        }
    }

    /** Filters a table by the conditions that use it alone and cannot fail, and by those that the other conditions imply for it. */
    private Relation filtered(Relation table, List<Node> all) {
        BitSet columns = Column.ids(table.columns());
        Set<Node> own = new LinkedHashSet<>();
        for (Node condition : all) {
            if (Conditions.isWithin(condition, columns) && !condition.canFail()) {
                own.add(condition);
                pending.remove(condition);
            } else if (tables.size() > 1 || !filteringJoins.isEmpty()) {
                Conditions.implied(condition, columns)
                        .or(() -> onEqualColumn(condition, table.columns()))
                        .ifPresent(own::add);
            }
        }
        return pushdown.push(table, List.copyOf(own));
    }

    /** If a condition compares a column with constants, returns the same comparison for one of {@code columns} that is joined to it. */
    private Optional<Node> onEqualColumn(Node condition, List<Column> columns) {
        boolean compares = condition instanceof Comparison
                || condition instanceof Comparison.Between
                || condition instanceof Comparison.In;
        if (!compares
                || condition.canFail()
                || !(condition.children().get(0) instanceof Node.Slot tested)
                || !condition.children().stream().skip(1).allMatch(Node.Constant.class::isInstance)) {
            return Optional.empty();
        }
        return equalColumns.stream()
                .filter(equal -> equal.get(tested.slot()))
                .flatMap(equal -> columns.stream()
                        .filter(column ->
                                equal.get(column.id()) && column.field().type().equals(tested.type())))
                .findFirst()
                .map(column -> Nodes.withSlots(condition, id -> column.id()));
    }

    private Relation.Joined withPlannedRight(Relation.Joined join) {
        BitSet right = Column.ids(join.right().columns());
        Map<Boolean, List<Node>> onRight =
                Conditions.split(join.conditions().stream().map(Folding::fold).toList()).stream()
                        .collect(Collectors.partitioningBy(condition -> Conditions.usesOnly(condition, right)));
        return join.with(
                join.kind(),
                join.left(),
                pushdown.push(join.right(), requireNonNull(onRight.get(true))),
                requireNonNull(onRight.get(false)));
    }

    /** Applies, before the other joins, each waiting semi join that uses only this part and has a small right side. */
    private Part withSmallFilters(Part part, List<Relation.Joined> waiting) {
        Relation filtered = part.relation();
        for (Iterator<Relation.Joined> joins = waiting.iterator(); joins.hasNext(); ) {
            Relation.Joined join = joins.next();
            BitSet used = Conditions.slots(join.conditions());
            used.andNot(Column.ids(join.right().columns()));
            used.andNot(part.columns());
            if (used.isEmpty()
                    && join.kind() == Join.Kind.SEMI
                    && estimates.rows(join.right()) < estimates.rows(filtered) / 2) {
                filtered = join.withInputs(List.of(filtered, join.right()));
                joins.remove();
            }
        }
        return new Part(filtered, part.columns());
    }

    private Candidate best(List<Part> parts) {
        List<Candidate> candidates = new ArrayList<>();
        for (int first = 0; first < (parts.size() > MOST_COMPARED ? 1 : parts.size()); first++) {
            for (int second = first + 1; second < parts.size(); second++) {
                candidates.add(candidate(parts, first, second));
            }
        }
        return Collections.min(
                candidates, Comparator.comparing(Candidate::isProduct).thenComparingDouble(Candidate::rows));
    }

    private Candidate candidate(List<Part> parts, int first, int second) {
        BitSet left = parts.get(first).columns();
        BitSet right = parts.get(second).columns();
        BitSet both = (BitSet) left.clone();
        both.or(right);
        List<Node> conditions = new ArrayList<>();
        for (Node condition : pending) {
            // A key that can fail is evaluated early all the same, since the join would otherwise be a product.
            if (condition.canFail()
                    ? Conditions.Equality.between(condition, left, right).isPresent()
                    : Conditions.isWithin(condition, both)) {
                conditions.add(condition);
            }
        }
        for (BitSet equal : equalColumns) {
            if (equal.intersects(left)
                    && equal.intersects(right)
                    && conditions.stream()
                            .noneMatch(each ->
                                    Conditions.Equality.of(each).isPresent() && Conditions.isWithin(each, equal))) {
                conditions.add(
                        Conditions.equal(among(equal, parts.get(first)), among(equal, parts.get(second)), false));
            }
        }
        List<Conditions.Equality> keys = conditions.stream()
                .flatMap(each -> Conditions.Equality.between(each, left, right).stream())
                .toList();
        double leftRows = estimates.rows(parts.get(first).relation());
        double rightRows = estimates.rows(parts.get(second).relation());
        boolean isProduct = keys.isEmpty() && (conditions.isEmpty() || Math.min(leftRows, rightRows) > 1);
        return new Candidate(
                first,
                second,
                conditions,
                isProduct,
                estimates.pairs(leftRows, rightRows, keys, conditions.size() - keys.size()));
    }

    private static Column among(BitSet ids, Part part) {
        return part.relation().columns().stream()
                .filter(column -> ids.get(column.id()))
                .findFirst()
                .orElseThrow();
    }

    /** Joins two parts. The smaller goes on the right, because a reducer holds the right side in memory. */
    private Part join(Part first, Part second, List<Node> conditions) {
        pending.removeAll(conditions);
        boolean swaps = estimates.rows(first.relation()) < estimates.rows(second.relation());
        return new Part(top.with(
                Join.Kind.INNER, (swaps ? second : first).relation(), (swaps ? first : second).relation(), conditions));
    }
}
