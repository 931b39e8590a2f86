package dev.weir.values.batch;

import org.jspecify.annotations.Nullable;

/**
 * A column of doubles. Floats are held in an {@link ObjectVector} instead, because Weir treats a float as the shortest decimal that
 * identifies it, and widening it to a double would change that value.
 */
public final class DoubleVector extends FlatVector {
    private final double[] values;

    public DoubleVector(double[] values, byte @Nullable [] nulls) {
        super(nulls);
        this.values = values;
    }

    public double[] values() {
        return values;
    }

    @Override
    public @Nullable Object content(int row) {
        return isNull(row) ? missing(row) : (Object) values[row];
    }
}
