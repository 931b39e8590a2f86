package dev.weir.expressions.eval;

import dev.weir.api.event.FieldPath;
import dev.weir.api.schema.Schema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Builds and rewrites trees of {@link Node}s. */
public final class Nodes {

    public static final Node TRUE = new Node.Constant(true);
    public static final Node NULL = new Node.Constant(null);

    private Nodes() {}

    /** The condition that all of these hold. They are evaluated in their order. */
    public static Node and(List<Node> conditions) {
        return conditions.isEmpty()
                ? TRUE
                : conditions.size() == 1 ? conditions.get(0) : new Logic.Junction(false, List.copyOf(conditions));
    }

    public static Node or(List<Node> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : new Logic.Junction(true, List.copyOf(conditions));
    }

    /**
     * Splits a condition into the operands of its {@code and}s. Any other condition is returned alone, and a constant true gives an empty
     * list.
     */
    public static List<Node> conjuncts(Node condition) {
        return condition instanceof Logic.Junction all && !all.decisive()
                ? all.operands().stream()
                        .flatMap(operand -> conjuncts(operand).stream())
                        .toList()
                : condition.equals(TRUE) ? List.of() : List.of(condition);
    }

    public static Node isNotNull(Node operand) {
        return new Logic.Not(new Logic.IsNull(operand));
    }

    /** {@code case when test then result else otherwise end}. */
    public static Node choose(Node test, Node result, Node otherwise) {
        return new Logic.Case(null, List.of(test), List.of(result), otherwise);
    }

    /** Returns whether the tree has more than {@code most} nodes. It visits at most that many, however often a subtree is shared. */
    public static boolean isLargerThan(Node node, int most) {
        Deque<Node> pending = new ArrayDeque<>(List.of(node));
        for (int seen = 0; !pending.isEmpty() && seen < most; seen++) {
            pending.addAll(pending.pop().children());
        }
        return !pending.isEmpty();
    }

    /** The same expression over other slots. */
    public static Node withSlots(Node node, IntUnaryOperator slots) {
        return node instanceof Node.Slot slot
                ? new Node.Slot(slots.applyAsInt(slot.slot()), slot.type())
                : withChildren(node, child -> withSlots(child, slots));
    }

    /** The same kind of node, over changed operands. */
    public static Node withChildren(Node node, UnaryOperator<Node> change) {
        List<Node> all = node.children().stream().map(change).toList();
        if (all.isEmpty()) {
            return node;
        } else if (node instanceof Condition condition) {
            return condition(condition, all);
        } else if (node instanceof Call call) {
            return new Call(call.operation(), all);
        } else if (node instanceof Arithmetic own) {
            return new Arithmetic(own.operator(), all.get(0), all.get(1), own.roundedTo());
        } else if (node instanceof Node.Nested own) {
            // A nested node finds its value in a column's own bytes, so it needs a column under it.
            return all.get(0) instanceof Node.Slot || all.get(0) instanceof Node.Nested
                    ? new Node.Nested(all.get(0), own.name(), own.spelled(), own.type())
                    : new Node.Member(all.get(0), new FieldPath("", List.of(own.name())), own.type());
        } else if (node instanceof Node.Member own) {
            return new Node.Member(all.get(0), own.path(), own.type());
        } else if (node instanceof Logic.Case own) {
            int first = own.operand() == null ? 0 : 1;
            IntFunction<List<Node>> alternate =
                    from -> IntStream.range(0, own.tests().size())
                            .mapToObj(i -> all.get(from + 2 * i))
                            .toList();
            return new Logic.Case(
                    first == 0 ? null : all.get(0),
                    alternate.apply(first),
                    alternate.apply(first + 1),
                    all.get(all.size() - 1));
        } else if (node instanceof Logic.Coalesce own) {
            return new Logic.Coalesce(all, own.skipsEmpty());
        } else if (node instanceof Logic.NullIf) {
            return new Logic.NullIf(all.get(0), all.get(1));
        } else if (node instanceof Logic.Extremum own) {
            return new Logic.Extremum(own.sign(), all, own.collation());
        }
        OrderedText own = (OrderedText) node;
        return new OrderedText(all.get(0), own.filter() == null ? null : change.apply(own.filter()), own.subject());
    }

    private static Node condition(Condition node, List<Node> all) {
        if (node instanceof Comparison own) {
            return new Comparison(
                    all.get(0), all.get(1), own.ifLess(), own.ifEqual(), own.ifGreater(), own.collation());
        } else if (node instanceof Comparison.Distinct own) {
            return new Comparison.Distinct(all.get(0), all.get(1), own.collation());
        } else if (node instanceof Comparison.Between own) {
            return new Comparison.Between(all.get(0), all.get(1), all.get(2), own.collation());
        } else if (node instanceof Comparison.In own) {
            return new Comparison.In(all.get(0), List.copyOf(all.subList(1, all.size())), own.collation());
        } else if (node instanceof Logic.Junction own) {
            return new Logic.Junction(own.decisive(), all);
        }
        if (node instanceof Logic.MayHold) {
            return new Logic.MayHold(all.get(0));
        }
        return node instanceof Logic.Not ? new Logic.Not(all.get(0)) : new Logic.IsNull(all.get(0));
    }

    /** The names of the fields that it reads. */
    public static List<String> fields(Node node, Schema input) {
        return node.slots().stream().mapToObj(slot -> input.field(slot).name()).toList();
    }
}
