package dev.weir.transforms.record;

import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Numbers;
import dev.weir.values.hints.RangeFilter.Verdict;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Works out the possible outcomes of a condition for a set of records, given only the range of each field. Where it cannot tell, it assumes
 * that any outcome is possible.
 */
final class FilterBounds {
    // A set of outcomes has one bit for each.
    private static final int TRUE = 1;
    private static final int FALSE = 2;
    private static final int NULL = 4;
    private static final int FAILURE = 8;

    private final IntFunction<FieldRange> ranges;

    private FilterBounds(IntFunction<FieldRange> ranges) {
        this.ranges = ranges;
    }

    static Verdict judge(Node condition, IntFunction<FieldRange> ranges) {
        int outcomes = new FilterBounds(ranges).outcomes(condition);
        if (has(outcomes, FAILURE)) {
            return Verdict.MAY_REJECT;
        }
        return has(outcomes, TRUE) ? Verdict.MAY_KEEP : Verdict.DROPS_ALL;
    }

    private static boolean has(int outcomes, int any) {
        return (outcomes & any) != 0;
    }

    private static int when(boolean isPossible, int outcome) {
        return isPossible ? outcome : 0;
    }

    private int outcomes(Node node) {
        if (node instanceof Logic.Junction junction) {
            return junction(junction.decisive(), junction.operands());
        } else if (node instanceof Logic.Not not) {
            int inner = outcomes(not.operand());
            return (inner & (NULL | FAILURE)) | when(has(inner, TRUE), FALSE) | when(has(inner, FALSE), TRUE);
        } else if (node.canFail()) {
            return TRUE | FALSE | NULL | FAILURE;
        } else if (node instanceof Logic.IsNull test && test.operand() instanceof Node.Slot field) {
            FieldRange range = ranges.apply(field.slot());
            return when(range.mayHaveNulls(), TRUE) | when(range.mayHaveValues(), FALSE);
        } else if (node instanceof Comparison.Between between) {
            return junction(
                    false,
                    List.of(
                            Comparison.of(">=", between.operand(), between.low(), between.collation()),
                            Comparison.of("<=", between.operand(), between.high(), between.collation())));
        } else if (node instanceof Comparison.In in) {
            return junction(
                    true,
                    in.choices().stream()
                            .<Node>map(choice -> Comparison.of("=", in.operand(), choice, in.collation()))
                            .toList());
        } else if (node instanceof Comparison test && test.collation().equals(Collation.PLAIN)) {
            return test.left() instanceof Node.Constant
                    ? compare(test.right(), test.left(), test.ifGreater(), test.ifEqual(), test.ifLess())
                    : compare(test.left(), test.right(), test.ifLess(), test.ifEqual(), test.ifGreater());
        }
        return TRUE | FALSE | NULL;
    }

    /**
     * Returns the possible outcomes of an {@code or}, if {@code decisive} is true, or else of an {@code and}. An operand is evaluated only
     * for records that the earlier operands have left undecided, so it can fail only if there may be such records.
     */
    private int junction(boolean decisive, List<Node> operands) {
        int settled = decisive ? TRUE : FALSE;
        int neutral = decisive ? FALSE : TRUE;
        int outcomes = neutral;
        for (int i = 0; i < operands.size() && has(outcomes, neutral | NULL); i++) {
            int next = outcomes(operands.get(i));
            outcomes = ((outcomes | next) & (settled | FAILURE))
                    | (outcomes & next & neutral)
                    | when(has(next, NULL) || (has(outcomes, NULL) && has(next, neutral)), NULL);
        }
        return outcomes;
    }

    private int compare(Node left, Node right, boolean ifLess, boolean ifEqual, boolean ifGreater) {
        if (!(left instanceof Node.Slot field && right instanceof Node.Constant constant)) {
            return TRUE | FALSE | NULL;
        }
        FieldRange range = ranges.apply(field.slot());
        Object value = constant.value();
        Object least = range.least();
        Object most = range.most();
        if (value == null || !range.mayHaveValues()) {
            return NULL;
        } else if (least == null || most == null || !areAlike(least, value)) {
            return TRUE | FALSE | when(range.mayHaveNulls(), NULL);
        }
        int fromLeast = ValueOrder.compare(least, value);
        int fromMost = ValueOrder.compare(most, value);
        return when(fromLeast < 0, ifLess ? TRUE : FALSE)
                | when(fromLeast <= 0 && fromMost >= 0, ifEqual ? TRUE : FALSE)
                | when(fromMost > 0, ifGreater ? TRUE : FALSE)
                | when(range.mayHaveNulls(), NULL);
    }

    private static boolean areAlike(Object bound, Object value) {
        return bound.getClass() == value.getClass()
                || (bound instanceof Number
                        && value instanceof Number
                        && !Numbers.isFloating(bound)
                        && !Numbers.isFloating(value));
    }
}
