package dev.weir.values.batch;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a file's statistics say about one field in a block of records. The bounds follow the order of {@code ValueOrder.compare}, and need
 * not be values that occur in the block.
 *
 * @param least a lower bound on the values, or null if the bounds are unknown
 * @param most an upper bound on the values, or null if the bounds are unknown
 */
public record FieldRange(@Nullable Object least, @Nullable Object most, boolean mayHaveNulls, boolean mayHaveValues)
        implements Serializable {
    public static final FieldRange UNKNOWN = new FieldRange(null, null, true, true);
}
