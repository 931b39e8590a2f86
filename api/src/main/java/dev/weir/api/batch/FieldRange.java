package dev.weir.api.batch;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a file's statistics say of one field in a block of records. The bounds are in the order of {@code ValueOrder.compare}, and no record need have them as its value.
 *
 * @param least no value is less than it. It is null if that is not known, and then so is {@code most}
 * @param most no value is greater than it
 */
public record FieldRange(@Nullable Object least, @Nullable Object most, boolean mayHaveNulls, boolean mayHaveValues)
        implements Serializable {
    public static final FieldRange UNKNOWN = new FieldRange(null, null, true, true);
}
