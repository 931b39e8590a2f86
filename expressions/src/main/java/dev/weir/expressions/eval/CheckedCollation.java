package dev.weir.expressions.eval;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Values;
import dev.weir.values.spelling.ApparentValue;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares text that the user has not declared as a string. Two dates or timestamps in ISO 8601 compare by their values. Other text
 * compares by its code points, and fails the run if it looks like numbers or dates whose order is different.
 *
 * @param subject the operand that is not a constant, as a message names it
 * @param bounds the constant operands that can only be meant as values, such as {@code '2024-01-31'} or {@code '$50'}
 * @param equality whether the expression asks only if the two are equal
 */
public record CheckedCollation(String subject, List<Text> bounds, boolean equality) implements Collation {
    /** @throws UserException if the order of the text would mislead */
    @Override
    public int order(Object left, Object right) {
        if (!(left instanceof Text a && right instanceof Text b)) {
            return Comparison.order(left, right);
        }
        int order = a.compareTo(b);
        if (order == 0 || a.length() == 0 || b.length() == 0) {
            return order;
        } else if (IsoText.startsWithMonth(a) && IsoText.startsWithMonth(b)) {
            return IsoText.compare(a, b, order);
        } else if (!bounds.isEmpty() || (mayStandForValue(a) && mayStandForValue(b) && !haveOneShape(a, b))) {
            check(order < 0 ? a : b, order < 0 ? b : a);
        }
        return order;
    }

    /**
     * Returns whether a text might be a number or a date. This quick test avoids the regular expressions for most free text and most codes.
     */
    private static boolean mayStandForValue(Text text) {
        byte[] bytes = text.bytes();
        int end = text.length() > ApparentValue.LONGEST ? 0 : text.offset() + text.length();
        for (int i = text.offset(); i < end; i++) {
            if (IsoText.isDigit(bytes[i])) {
                return i == text.offset() || !Character.isLetter(bytes[i - 1]);
            }
        }
        return false;
    }

    /** Returns whether both texts are plain digits of the same length, as zip codes are. They then sort the same as text and as numbers. */
    private static boolean haveOneShape(Text a, Text b) {
        boolean digits = a.length() == b.length();
        for (int i = 0; digits && i < a.length(); i++) {
            digits = IsoText.isDigit(a.bytes()[a.offset() + i]) && IsoText.isDigit(b.bytes()[b.offset() + i]);
        }
        return digits;
    }

    private void check(Text earlier, Text later) {
        ApparentValue first = ApparentValue.of(earlier.toString());
        ApparentValue second = first == null && bounds.isEmpty() ? null : ApparentValue.of(later.toString());
        if (first == null || second == null || first.kind() != second.kind()) {
            requireLikeBound(earlier, first, later);
            requireLikeBound(later, second, earlier);
            return;
        }
        for (int i = 0; first.isComparableWith(second) && i < first.readings().size(); i++) {
            BigDecimal low = first.readings().get(i);
            BigDecimal high = second.readings().get(i);
            if (low != null && high != null && (equality ? low.compareTo(high) == 0 : low.compareTo(high) >= 0)) {
                String evidence = equality
                        ? "as text " + Values.describe(earlier) + " differs from " + Values.describe(later)
                        : TextOrderAdvice.misplaced(earlier, later);
                boolean boundFirst = bounds.contains(earlier);
                throw new UserException(TextOrderAdvice.message(
                        subject, evidence, boundFirst ? later : earlier, boundFirst ? second : first));
            }
        }
    }

    /** Fails the run if a constant bound, such as a date, is ordered against a cell that is not of its kind, such as "unknown". */
    private void requireLikeBound(Text bound, @Nullable ApparentValue value, Text cell) {
        if (value != null && !equality && bounds.contains(bound)) {
            throw new UserException(TextOrderAdvice.message(subject, TextOrderAdvice.odd(cell, bound), cell, value));
        }
    }
}
