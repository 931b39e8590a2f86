package dev.weir.connectors.parquet;

import dev.weir.values.batch.LongVector;
import dev.weir.values.convert.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * The fast conversion of a column's stored integers to those of a {@link LongVector}. It is valid only from {@code least} to {@code most}.
 * Outside that range a value needs another calendar, is unsigned, overflows or is invalid.
 *
 * @param shift the power of ten that each integer is multiplied by. If it is negative, each integer must divide exactly
 */
record Unboxed(LongVector.Kind kind, int scale, int shift, long least, long most) {
    static Unboxed number(int scale, long least, long most) {
        return new Unboxed(LongVector.Kind.NUMBER, scale, 0, least, most);
    }

    boolean covers(long stored) {
        return stored >= least && stored <= most;
    }

    /**
     * Converts the array in place and wraps it in a vector. Null rows must hold zero.
     *
     * @return null if a value does not fit, in which case the array is unchanged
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
