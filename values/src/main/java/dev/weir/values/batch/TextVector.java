package dev.weir.values.batch;

import dev.weir.api.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * A column of UTF-8 texts, each a slice of a byte array. The arrays are usually a reader's buffers, so a stage that keeps a text should
 * copy it in order not to keep the whole buffer in memory.
 */
public final class TextVector extends FlatVector {
    private final byte[][] arrays;
    private final int[] starts;
    private final int[] lengths;

    /** Creates a vector without copying the arrays. Each row that has a value must have a byte array, whose bytes must never change. */
    public TextVector(byte[][] arrays, int[] starts, int[] lengths, byte @Nullable [] nulls) {
        super(nulls);
        this.arrays = arrays;
        this.starts = starts;
        this.lengths = lengths;
    }

    public byte[][] arrays() {
        return arrays;
    }

    public int[] starts() {
        return starts;
    }

    /** Returns the length of each row's text in bytes. */
    public int[] lengths() {
        return lengths;
    }

    @Override
    public @Nullable Object content(int row) {
        return isNull(row) ? missing(row) : new Text(arrays[row], starts[row], lengths[row]);
    }
}
