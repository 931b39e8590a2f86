package dev.weir.connectors.parquet;

import dev.weir.api.batch.LongVector;
import dev.weir.api.convert.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * How a column's stored integers become those of a {@link LongVector}. It holds only within a range, outside which a value needs
 * another calendar, has no sign, overflows or is not valid.
 *
 * @param shift how many zeros each integer gains. If it is negative, each must have as many to lose
 */
record Unboxed(LongVector.Kind kind, int scale, int shift, long least, long most) {
    static Unboxed number(int scale, long least, long most) {
        return new Unboxed(LongVector.Kind.NUMBER, scale, 0, least, most);
    }

    boolean covers(long stored) {
        return stored >= least && stored <= most;
    }

    /**
     * Takes over the array, in which a null has zero.
     *
     * @return null if a value does not fit, and the array is then unchanged
     */
    @Nullable
    LongVector vector(long[] stored, byte @Nullable [] nulls) {
        if ((least > Long.MIN_VALUE || most < Long.MAX_VALUE) && !coversAll(stored)) {
            return null;
        }
        long factor = Numbers.powerOfTen(Math.abs(shift));
        if (shift < 0 && !divide(stored, factor)) {
            return null;
        }
        for (int row = 0; shift > 0 && row < stored.length; row++) {
            stored[row] *= factor;
        }
        return kind == LongVector.Kind.NUMBER
                ? new LongVector(stored, scale, null, nulls)
                : new LongVector(kind, stored, nulls);
    }

    private boolean coversAll(long[] stored) {
        for (long value : stored) {
            if (!covers(value)) {
                return false;
            }
        }
        return true;
    }

    private static boolean divide(long[] stored, long divisor) {
        for (long value : stored) {
            if (value % divisor != 0) {
                return false;
            }
        }
        for (int row = 0; row < stored.length; row++) {
            stored[row] /= divisor;
        }
        return true;
    }
}
