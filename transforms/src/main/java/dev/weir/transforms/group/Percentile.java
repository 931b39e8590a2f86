package dev.weir.transforms.group;

import dev.weir.values.convert.Numbers;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Defines a percentile of a group's sorted values.
 *
 * @param continuous whether to interpolate when the percentile falls between two values. Otherwise the result is the first value with
 *     at least this fraction of the values at or before it
 * @param descending whether the fraction counts from the greatest value
 */
record Percentile(BigDecimal fraction, boolean continuous, boolean descending) implements Serializable {

    static final Percentile MEDIAN = new Percentile(new BigDecimal("0.5"), true, false);

    private BigDecimal place(long count) {
        return (descending ? BigDecimal.ONE.subtract(fraction) : fraction).multiply(BigDecimal.valueOf(count - 1));
    }

    /** Returns the position, from 0 and in ascending order, of the value at or just below the percentile of {@code count} values. */
    long index(long count) {
        if (continuous) {
            return place(count).longValue();
        }
        long index = Math.max(
                0,
                fraction.multiply(BigDecimal.valueOf(count))
                                .setScale(0, RoundingMode.CEILING)
                                .longValue()
                        - 1);
        return descending ? count - 1 - index : index;
    }

    /**
     * Returns the percentile of {@code count} values, given the value at its {@link #index}.
     *
     * @param next the following value, or {@code value} again if it is the last
     */
    Object valueOf(long count, Object value, Object next) {
        if (!continuous) {
            return value;
        }
        Number low = (Number) value;
        Number high = (Number) next;
        BigDecimal share = place(count).remainder(BigDecimal.ONE).stripTrailingZeros();
        if (share.signum() == 0 || Numbers.compare(low, high) == 0) {
            return Numbers.isFloating(low) ? (Number) Numbers.toDouble(low) : low;
        } else if (Numbers.isFloating(low) || Numbers.isFloating(high)) {
            return Numbers.toDouble(low) * (1 - share.doubleValue()) + Numbers.toDouble(high) * share.doubleValue();
        }
        BigDecimal start = Numbers.toDecimal(low);
        BigDecimal end = Numbers.toDecimal(high);
        BigDecimal between = start.add(end.subtract(start).multiply(share));
        // Keep the larger scale of the two values, unless the result needs more decimal places.
        return Numbers.bounded(
                between.setScale(Math.max(between.stripTrailingZeros().scale(), Math.max(start.scale(), end.scale()))));
    }
}
