package dev.weir.values.batch;

import static java.util.Objects.requireNonNull;

import dev.weir.api.value.RawJson;
import org.jspecify.annotations.Nullable;

/** A vector whose values lie in arrays of primitives, with its nulls marked beside them. */
public abstract sealed class FlatVector extends Vector permits LongVector, DoubleVector, TextVector {
    /** In {@link #nulls}, marks a null. A row with a value has 0. */
    public static final byte NULL = 1;

    /** In {@link #nulls}, marks a field that the record lacks. It reads as null, and a JSON sink leaves it out. */
    public static final byte ABSENT = 2;

    private final byte @Nullable [] nulls;

    FlatVector(byte @Nullable [] nulls) {
        this.nulls = nulls;
    }

    /** Returns {@link #NULL}, {@link #ABSENT} or 0 for each row. The array itself may be null, which means that every row has a value. */
    public final byte @Nullable [] nulls() {
        return nulls;
    }

    @Override
    public final boolean isNull(int row) {
        return nulls != null && nulls[row] != 0;
    }

    /** What {@link #content} gives for a row that is null. */
    final @Nullable Object missing(int row) {
        return requireNonNull(nulls)[row] == ABSENT ? RawJson.ABSENT : null;
    }

    /** Returns the null marks of the listed rows, or null if all of them have values. A row number of -1 is marked as null. */
    final byte @Nullable [] takeNulls(int[] rows, int count) {
        byte[] taken = null;
        for (int i = 0; i < count; i++) {
            if (rows[i] < 0 || isNull(rows[i])) {
                taken = taken == null ? new byte[count] : taken;
                taken[i] = rows[i] < 0 ? NULL : requireNonNull(nulls)[rows[i]];
            }
        }
        return taken;
    }
}
