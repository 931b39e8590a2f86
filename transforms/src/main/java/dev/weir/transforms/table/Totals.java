package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Accumulates the sum of each group. A sum is held in a long for as long as it fits, and stays exact unless a value is floating-point. */
final class Totals implements Accumulator {
    private static final byte EMPTY = -1;
    private static final int DECIMAL_BYTES = 96;
    private static final int FEW_GROUPS = 32;
    private static final int LANES = 4;

    /** The unscaled digits of each sum, with its scale in {@link #scales}. Decimals such as money add up here without allocation. */
    private long[] unscaled = {};

    private byte[] scales = {};

    /** The exact part of each sum that did not fit in {@link #unscaled}. The array is empty until some group needs it. */
    private @Nullable Number[] rests = {};

    /**
     * The floating-point part of each sum, which replaces its entry in {@link #rests}. It and {@link #isFloating} are empty until needed.
     */
    private double[] doubles = {};

    private boolean[] isFloating = {};
    private long restCount;

    @Override
    public void grow(int groups) {
        int old = unscaled.length;
        unscaled = Arrays.copyOf(unscaled, groups);
        scales = Arrays.copyOf(scales, groups);
        Arrays.fill(scales, old, groups, EMPTY);
    }

    @Override
    public void add(int[] groups, Vector values, int[] rows, int count) {
        if (values instanceof LongVector numbers && numbers.ownScales() == null) {
            addAtOneScale(groups, numbers.values(), numbers.scale(), rows, count);
        } else if (values instanceof LongVector numbers) {
            for (int i = 0; i < count; i++) {
                addScaled(groups[i], numbers.ownDigits(rows[i]), numbers.ownScale(rows[i]));
            }
        } else if (values instanceof DoubleVector numbers) {
            for (int i = 0; i < count; i++) {
                addDouble(groups[i], numbers.values()[rows[i]]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                add(groups[i], requireNonNull(values.value(rows[i])));
            }
        }
    }

    private void addAtOneScale(int[] groups, long[] digits, int scale, int[] rows, int count) {
        if (unscaled.length <= FEW_GROUPS
                && count > LANES * FEW_GROUPS
                && addToFewGroups(groups, digits, scale, rows, count)) {
            return;
        }
        // The inner loop has no call in it, so the compiler keeps its arrays and bounds in registers.
        for (int i = 0; (i = addWhileSimple(groups, digits, scale, rows, i, count)) < count; i++) {
            addScaled(groups[i], digits[rows[i]], scale);
        }
    }

    /**
     * A fast path for few groups, where each addition would otherwise wait for the one before it. Neighbouring rows are added to different
     * partial sums. Returns false, and adds nothing, if a value is so large that those sums could overflow.
     */
    private boolean addToFewGroups(int[] groups, long[] digits, int scale, int[] rows, int count) {
        long[] parts = new long[FEW_GROUPS * LANES];
        long sizes = 0;
        long met = 0;
        for (int i = 0; i < count; i++) {
            long value = digits[rows[i]];
            parts[groups[i] * LANES + (i & (LANES - 1))] += value;
            sizes |= value ^ (value >> 63);
            met |= 1L << groups[i];
        }
        if (sizes >= Long.MAX_VALUE / 2 / count) {
            return false;
        }
        for (; met != 0; met &= met - 1) {
            int group = Long.numberOfTrailingZeros(met);
            long sum = 0;
            for (int lane = 0; lane < LANES; lane++) {
                sum += parts[group * LANES + lane];
            }
            addScaled(group, sum, scale);
        }
        return true;
    }

    /**
     * Adds values until it meets one whose group's sum has another scale or would overflow. Returns that value's position, or
     * {@code count}.
     */
    private int addWhileSimple(int[] groups, long[] digits, int scale, int[] rows, int from, int count) {
        long[] sums = unscaled;
        byte[] sumScales = scales;
        for (int i = from; i < count; i++) {
            int group = groups[i];
            long value = digits[rows[i]];
            long sum = sums[group] + value;
            if (sumScales[group] != scale || overflowed(sums[group], value, sum)) {
                return i;
            }
            sums[group] = sum;
        }
        return count;
    }

    private static boolean overflowed(long first, long second, long sum) {
        return ((first ^ sum) & (second ^ sum)) < 0;
    }

    @Override
    public void add(int group, Object value) {
        if (value instanceof BigDecimal decimal && Numbers.isCompact(decimal)) {
            addScaled(group, Numbers.unscaled(decimal), decimal.scale());
        } else if (value instanceof Long whole) {
            addScaled(group, whole, 0);
        } else {
            setRest(group, Fold.sum(rest(group), (Number) value));
        }
    }

    private void addScaled(int group, long digits, int scale) {
        int own = scales[group];
        if (own != EMPTY) {
            int common = Math.max(own, scale);
            long before = unscaled[group] * Numbers.powerOfTen(common - own);
            long aligned = digits * Numbers.powerOfTen(common - scale);
            if (canRaise(unscaled[group], common - own)
                    && canRaise(digits, common - scale)
                    && !overflowed(before, aligned, before + aligned)) {
                unscaled[group] = before + aligned;
                scales[group] = (byte) common;
                return;
            }
            setRest(group, requireNonNull(result(group)));
        }
        unscaled[group] = digits;
        scales[group] = (byte) scale;
    }

    /** Whether the digits still fit a long when multiplied by ten to the power of {@code places}. */
    static boolean canRaise(long digits, int places) {
        long factor = Numbers.powerOfTen(places);
        return places == 0 || Math.multiplyHigh(digits, factor) == (digits * factor) >> 63;
    }

    private void addDouble(int group, double value) {
        if (hasDouble(group)) {
            doubles[group] += value;
        } else {
            setRest(group, Fold.sum(rest(group), value));
        }
    }

    private boolean hasDouble(int group) {
        return group < isFloating.length && isFloating[group];
    }

    private @Nullable Number rest(int group) {
        return hasDouble(group) ? (Number) doubles[group] : group < rests.length ? rests[group] : null;
    }

    private void setRest(int group, Number rest) {
        if (rest instanceof Double floating) {
            if (group >= doubles.length) {
                doubles = Arrays.copyOf(doubles, unscaled.length);
                isFloating = Arrays.copyOf(isFloating, unscaled.length);
            }
            doubles[group] = floating;
            isFloating[group] = true;
        } else {
            rests = group < rests.length ? rests : Arrays.copyOf(rests, unscaled.length);
            restCount += rests[group] == null ? 1 : 0;
            rests[group] = rest;
        }
    }

    @Override
    public @Nullable Number result(int group) {
        if (scales[group] == EMPTY) {
            return rest(group);
        }
        return Fold.sum(
                rest(group),
                scales[group] == 0 ? (Number) unscaled[group] : BigDecimal.valueOf(unscaled[group], scales[group]));
    }

    @Override
    public void copyResult(int group, VectorBuilder into, int row) {
        if (scales[group] != EMPTY && rest(group) == null) {
            into.setNumber(row, unscaled[group], scales[group]);
        } else {
            into.set(row, result(group));
        }
    }

    @Override
    public long bytes() {
        return 9L * (unscaled.length + doubles.length) + 4L * rests.length + DECIMAL_BYTES * restCount;
    }
}
