package dev.weir.transforms.relational;

import dev.weir.expressions.eval.Node;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Applies semi-join reduction. Where a join needs only a small part of a large side, it filters that side by the other side's keys before
 * its rows are grouped or shuffled. The keys come from a relation that the plan computes anyway.
 */
record KeyFilters(Estimates estimates, IdentityHashMap<Relation, Relation> done) {

    /** With fewer rows than this, a filter saves less than its job costs. */
    private static final double LEAST_ROWS = 200_000;

    private static final double MOST_KEYS = 1_000_000;

    /** A filter with at most this many keys costs almost nothing, so it is applied even to rows that would only have been broadcast. */
    private static final double FEW_KEYS = 100;

    private static final double MOST_SHARE = 0.3;

    /** A relation whose column has every value of some other column, and perhaps more. */
    private record Keys(Relation relation, Column column) {}

    static Relation apply(Relation root, Estimates estimates) {
        return estimates.hasStream() ? root : new KeyFilters(estimates, new IdentityHashMap<>()).rewrite(root);
    }

    private Relation rewrite(Relation relation) {
        Relation known = done.get(relation);
        if (known != null) {
            return known;
        }
        Relation result;
        if (relation instanceof Relation.Reference use) {
            result = new Relation.Reference(rewrite(use.definition()), use.from(), use.columns());
        } else if (relation instanceof Relation.Joined join && join.kind() != Join.Kind.FULL && !join.canFail()) {
            Relation left = rewrite(join.left());
            result = join.withInputs(List.of(left, rewrite(filtered(join, left))));
        } else {
            result = relation.mapInputs(this::rewrite);
        }
        done.put(relation, result);
        done.put(result, result);
        return result;
    }

    /** Returns the join's right side, filtered by the left side's keys if that is estimated to pay off. */
    private Relation filtered(Relation.Joined join, Relation left) {
        for (Conditions.Equality key : Conditions.Equality.of(join)) {
            if (!key.matchesNulls() && key.left() instanceof Node.Slot from && key.right() instanceof Node.Slot to) {
                Optional<Relation> filtered =
                        filter(join.right(), to.slot(), smallest(left, from.slot()), !join.isInner(), join);
                if (filtered.isPresent()) {
                    return filtered.get();
                }
            }
        }
        return join.right();
    }

    private static Optional<Column> columnOf(Relation relation, int id) {
        return relation.columns().stream().filter(column -> column.id() == id).findFirst();
    }

    /** Of the relations that a column passes through, the one with the fewest rows. */
    private Keys smallest(Relation relation, int id) {
        Keys best = new Keys(relation, columnOf(relation, id).orElseThrow());
        BitSet equal = new BitSet();
        equal.set(id);
        if (relation instanceof Relation.Joined join && join.isInner()) {
            for (Conditions.Equality key : Conditions.Equality.of(join)) {
                if (key.left() instanceof Node.Slot first
                        && key.right() instanceof Node.Slot second
                        && (first.slot() == id || second.slot() == id)) {
                    equal.set(first.slot());
                    equal.set(second.slot());
                }
            }
        }
        for (Relation input : relation.inputs()) {
            Optional<Keys> inner = input.columns().stream()
                    .filter(column -> equal.get(column.id()))
                    .findFirst()
                    .map(column -> smallest(input, column.id()));
            if (inner.isPresent() && estimates.rows(inner.get().relation()) <= estimates.rows(best.relation())) {
                best = inner.get();
            }
        }
        return best;
    }

    /**
     * Adds a filter by the keys as early in a relation as it can go. Returns empty if the filter would not pay off anywhere.
     *
     * @param savesWork whether the rows would otherwise be grouped or shuffled
     */
    private Optional<Relation> filter(Relation relation, int id, Keys keys, boolean savesWork, Relation.Joined join) {
        int inner = relation instanceof Relation.Extend extend ? copiedBy(extend, id) : id;
        for (int i = 0; passes(relation, inner) && i < relation.inputs().size(); i++) {
            Relation input = relation.inputs().get(i);
            boolean isOptional = i == 1 && relation instanceof Relation.Joined own && !own.isInner();
            if (!isOptional && columnOf(input, inner).isPresent()) {
                Optional<Relation> filtered = filter(
                        input,
                        inner,
                        keys,
                        savesWork || relation instanceof Relation.Aggregate || relation instanceof Relation.Windowed,
                        join);
                if (filtered.isPresent()) {
                    List<Relation> inputs = new ArrayList<>(relation.inputs());
                    inputs.set(i, filtered.get());
                    return Optional.of(relation.withInputs(inputs));
                }
            }
        }
        Column column = columnOf(relation, id).orElseThrow();
        Relation.Joined filter = new Relation.Joined(
                Join.Kind.SEMI,
                relation,
                new Relation.Project(keys.relation(), List.of(keys.column())),
                List.of(Conditions.equal(column, keys.column(), false)),
                false,
                join.location());
        double rows = estimates.rows(relation);
        double keyRows = estimates.rows(keys.relation());
        boolean pays = ((savesWork && rows >= LEAST_ROWS && keyRows <= MOST_KEYS)
                        || (rows >= LEAST_ROWS / 2 && keyRows <= FEW_KEYS))
                && estimates.rows(filter) <= MOST_SHARE * rows;
        if (!pays) {
            return Optional.empty();
        }
        // The filter is not rewritten in its turn, or its two sides could go on filtering each other for ever.
        Relation finished = filter.withInputs(List.of(rewrite(relation), filter.right()));
        done.put(finished, finished);
        return Optional.of(finished);
    }

    /** Returns the id of the column that the added column {@code id} merely copies, or {@code id} itself if it is no such copy. */
    private static int copiedBy(Relation.Extend extend, int id) {
        for (int i = 0; i < extend.added().size(); i++) {
            if (extend.added().get(i).id() == id && extend.values().get(i) instanceof Node.Slot slot) {
                return slot.slot();
            }
        }
        return id;
    }

    /**
     * Whether a filter on a column may be pushed below a relation. It is never pushed below one that can fail, so that the set of rejected
     * records does not depend on an estimate.
     */
    private static boolean passes(Relation relation, int id) {
        if (relation.canFail() || relation instanceof Relation.Limited || relation instanceof Relation.United) {
            return false;
        } else if (relation instanceof Relation.Filter filter) {
            // A source can skip blocks only for the filters straight after it.
            return !(filter.input() instanceof Relation.Scan);
        } else if (relation instanceof Relation.Aggregate aggregate) {
            return aggregate.alwaysPresent().isEmpty();
        } else if (relation instanceof Relation.Windowed window) {
            return Column.ids(window.keys()).get(id);
        }
        return !(relation instanceof Relation.Joined join && join.kind() == Join.Kind.FULL);
    }
}
