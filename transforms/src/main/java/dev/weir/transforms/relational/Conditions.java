package dev.weir.transforms.relational;

import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Cast;
import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.function.FunctionCall;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Analyzes and rewrites conditions for the query planner. */
final class Conditions {

    private Conditions() {}

    /**
     * A condition that a join can meet by hashing.
     *
     * @param matchesNulls whether it is {@code is not distinct from}
     */
    record Equality(Node left, Node right, boolean matchesNulls) {

        static Optional<Equality> of(Node condition) {
            if (condition instanceof Comparison test
                    && test.ifEqual()
                    && !test.ifLess()
                    && !test.ifGreater()
                    && test.collation().equals(Collation.PLAIN)) {
                return Optional.of(new Equality(test.left(), test.right(), false));
            }
            return condition instanceof Logic.Not not
                            && not.operand() instanceof Comparison.Distinct test
                            && test.collation().equals(Collation.PLAIN)
                    ? Optional.of(new Equality(test.left(), test.right(), true))
                    : Optional.empty();
        }

        /**
         * Returns the condition as an equality with the left operand first, if one operand uses only left columns and the other only right
         * columns. Otherwise it returns empty.
         */
        static Optional<Equality> between(Node condition, BitSet left, BitSet right) {
            return of(condition)
                    .flatMap(test -> Stream.of(
                                    test,
                                    new Equality(/* left= */ test.right, /* right= */ test.left, test.matchesNulls))
                            .filter(each -> usesOnly(each.left, left) && usesOnly(each.right, right))
                            .findFirst());
        }

        static List<Equality> of(Relation.Joined join) {
            BitSet left = Column.ids(join.left().columns());
            BitSet right = Column.ids(join.right().columns());
            return join.conditions().stream()
                    .flatMap(condition -> between(condition, left, right).stream())
                    .toList();
        }
    }

    static Node equal(Column left, Column right, boolean matchesNulls) {
        return matchesNulls
                ? new Logic.Not(new Comparison.Distinct(left.node(), right.node(), Collation.PLAIN))
                : Comparison.of("=", left.node(), right.node());
    }

    static BitSet slots(Collection<Node> nodes) {
        BitSet slots = new BitSet();
        nodes.forEach(node -> slots.or(node.slots()));
        return slots;
    }

    /** Whether the expression reads no columns other than these. It is true of a constant. */
    static boolean isWithin(Node node, BitSet columns) {
        BitSet others = node.slots();
        others.andNot(columns);
        return others.isEmpty();
    }

    /** Whether the expression reads at least one of these columns, and no others. */
    static boolean usesOnly(Node node, BitSet columns) {
        return isWithin(node, columns) && !node.slots().isEmpty();
    }

    /**
     * Splits conditions into the parts between their {@code and}s. A part that every branch of an {@code or} has is factored out too,
     * unless it can fail.
     */
    static List<Node> split(List<Node> conditions) {
        Set<Node> parts = new LinkedHashSet<>();
        for (Node condition : conditions) {
            for (Node part : Nodes.conjuncts(condition)) {
                List<List<Node>> branches = branches(part);
                List<Node> shared = branches.size() < 2
                        ? List.of()
                        : branches.get(0).stream()
                                .filter(each ->
                                        !each.canFail() && branches.stream().allMatch(branch -> branch.contains(each)))
                                .toList();
                parts.addAll(shared);
                parts.add(
                        shared.isEmpty()
                                ? part
                                : Nodes.or(branches.stream()
                                        .map(branch -> Nodes.and(branch.stream()
                                                .filter(each -> !shared.contains(each))
                                                .toList()))
                                        .toList()));
            }
        }
        return List.copyOf(parts);
    }

    private static List<List<Node>> branches(Node condition) {
        return condition instanceof Logic.Junction any && any.decisive()
                ? any.operands().stream().map(Nodes::conjuncts).toList()
                : List.of();
    }

    /**
     * Derives a condition on these columns alone that never fails, and that is true wherever the given one is true or fails. Returns empty
     * if it finds none.
     */
    static Optional<Node> implied(Node condition, BitSet columns) {
        if (usesOnly(condition, columns)) {
            return Optional.of(condition.canFail() ? new Logic.MayHold(condition) : condition);
        }
        List<List<Node>> branches = branches(condition).stream()
                .map(branch ->
                        branch.stream().filter(part -> usesOnly(part, columns)).toList())
                .toList();
        return branches.isEmpty() || condition.canFail() || branches.stream().anyMatch(List::isEmpty)
                ? Optional.empty()
                : Optional.of(Nodes.or(branches.stream().map(Nodes::and).toList()));
    }

    /** Whether a condition cannot be true where all of these columns are null. */
    static boolean rejectsNulls(Node condition, BitSet columns) {
        if (condition instanceof Logic.Not not && not.operand() instanceof Logic.IsNull test) {
            return isNullWith(test.operand(), columns);
        }
        boolean testsOperand = condition instanceof Comparison.Between || condition instanceof Comparison.In;
        return isNullWith(testsOperand ? condition.children().get(0) : condition, columns);
    }

    private static boolean isNullWith(Node node, BitSet columns) {
        boolean passesNullsOn = node instanceof Comparison
                || node instanceof Arithmetic
                || node instanceof Logic.Not
                || (node instanceof Call call
                        && (call.operation() instanceof Cast
                                || (call.operation() instanceof FunctionCall own
                                        && !own.function().takesNulls())));
        return node instanceof Node.Slot slot
                ? columns.get(slot.slot())
                : passesNullsOn && node.children().stream().anyMatch(child -> isNullWith(child, columns));
    }
}
