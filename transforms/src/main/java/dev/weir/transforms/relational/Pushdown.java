package dev.weir.transforms.relational;

import static java.util.Objects.requireNonNull;

import dev.weir.expressions.eval.Folding;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.join.Join;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Moves conditions towards the inputs, and on the way has {@link JoinOrder} order each set of inner joins. A condition that can fail is
 * never evaluated for a row that would not have reached it where it was written.
 */
final class Pushdown {

    private final Estimates estimates;
    private final IdentityHashMap<Relation, Integer> uses = new IdentityHashMap<>();
    private final IdentityHashMap<Relation, Relation> definitions = new IdentityHashMap<>();

    private Pushdown(Estimates estimates) {
        this.estimates = estimates;
    }

    static Relation apply(Relation root, Estimates estimates) {
        Pushdown pushdown = new Pushdown(estimates);
        pushdown.countUses(root);
        return pushdown.push(root, List.of(), true);
    }

    private void countUses(Relation relation) {
        if (relation instanceof Relation.Reference use && uses.merge(use.definition(), 1, Integer::sum) == 1) {
            countUses(use.definition());
        }
        relation.inputs().forEach(this::countUses);
    }

    /** If the relation is the only reference to a definition, returns that definition in its place. Otherwise returns the relation. */
    Relation inlined(Relation relation) {
        if (!(relation instanceof Relation.Reference use) || uses.getOrDefault(use.definition(), 0) > 1) {
            return relation;
        }
        return use.from().equals(use.columns())
                ? inlined(use.definition())
                : new Relation.Extend(
                        use.definition(),
                        use.columns(),
                        use.from().stream().map(Column::node).toList());
    }

    /** Returns the relation filtered by the conditions, which are pushed down as far as they can go. The rows' order may be lost. */
    Relation push(Relation relation, List<Node> conditions) {
        return push(relation, conditions, false);
    }

    /** @param isOrdered whether the order of the rows can be seen in the result */
    private Relation push(Relation original, List<Node> conditions, boolean isOrdered) {
        Relation relation = inlined(original).withNodes(Folding::fold);
        if (relation instanceof Relation.Filter filter) {
            return push(
                    filter.input(),
                    Conditions.split(Stream.concat(filter.conditions().stream(), conditions.stream())
                            .toList()),
                    isOrdered);
        } else if (relation instanceof Relation.Joined join) {
            return join(join, conditions);
        } else if (relation instanceof Relation.Reference use) {
            if (!definitions.containsKey(use.definition())) {
                definitions.put(use.definition(), push(use.definition(), List.of(), true));
            }
            return new Relation.Reference(requireNonNull(definitions.get(use.definition())), use.from(), use.columns())
                    .where(conditions);
        } else if (relation instanceof Relation.United union) {
            List<Relation> inputs = new ArrayList<>();
            for (Relation input : union.inputs()) {
                inputs.add(push(
                        input,
                        conditions.stream()
                                .map(Column.renaming(
                                        union.columns(), union.sources().get(inputs.size())))
                                .toList()));
            }
            return union.withInputs(inputs);
        } else if (relation instanceof Relation.Sorted sorted) {
            return isOrdered ? sorted.mapInputs(input -> push(input, conditions)) : push(sorted.input(), conditions);
        } else if (relation instanceof Relation.Limited || relation.inputs().isEmpty()) {
            return relation.mapInputs(input -> push(input, List.of(), true)).where(conditions);
        }
        List<Node> below = new ArrayList<>();
        List<Node> above = new ArrayList<>();
        for (Node condition : conditions) {
            boolean isSafe = !condition.canFail() || (above.isEmpty() && relation instanceof Relation.Extend);
            (isSafe && passes(condition, relation) ? below : above).add(condition);
        }
        boolean keepsOrder =
                isOrdered && !(relation instanceof Relation.Aggregate || relation instanceof Relation.Windowed);
        return relation.mapInputs(input -> push(input, below, keepsOrder)).where(above);
    }

    /** Whether a condition gives the same result before a relation as after it. */
    private static boolean passes(Node condition, Relation relation) {
        if (relation instanceof Relation.Aggregate aggregate) {
            return aggregate.alwaysPresent().isEmpty() && Conditions.usesOnly(condition, Column.ids(aggregate.keys()));
        }
        return Conditions.isWithin(
                condition,
                Column.ids(
                        relation instanceof Relation.Windowed window
                                ? window.keys()
                                : relation.inputs().get(0).columns()));
    }

    private Relation join(Relation.Joined join, List<Node> conditions) {
        BitSet left = Column.ids(join.left().columns());
        BitSet right = Column.ids(join.right().columns());
        if (join.kind() == Join.Kind.LEFT
                && !join.asOf()
                && conditions.stream().anyMatch(each -> Conditions.rejectsNulls(each, right))) {
            return join(join.with(Join.Kind.INNER, join.left(), join.right(), join.conditions()), conditions);
        } else if (JoinOrder.canReorder(join)) {
            return new JoinOrder(this, estimates, join).join(conditions);
        }
        return inPlace(join, conditions, left, right);
    }

    /** Pushes conditions into the sides of a join that cannot be reordered. */
    private Relation inPlace(Relation.Joined join, List<Node> conditions, BitSet left, BitSet right) {
        boolean isFull = join.kind() == Join.Kind.FULL;
        List<Node> toLeft = new ArrayList<>();
        List<Node> above = new ArrayList<>();
        for (Node condition : conditions) {
            Optional<Node> implied = isFull ? Optional.empty() : Conditions.implied(condition, left);
            implied.ifPresent(toLeft::add);
            if (!implied.equals(Optional.of(condition))) {
                above.add(condition);
            }
        }
        List<Node> toRight = new ArrayList<>();
        List<Node> own = new ArrayList<>();
        for (Node condition : Conditions.split(join.conditions())) {
            boolean moves = !isFull && Conditions.usesOnly(condition, right) && (join.asOf() || !condition.canFail());
            (moves ? toRight : own).add(condition);
        }
        return join.with(join.kind(), push(join.left(), toLeft), push(join.right(), toRight), own)
                .where(above);
    }
}
