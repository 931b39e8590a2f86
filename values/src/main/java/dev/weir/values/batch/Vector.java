package dev.weir.values.batch;

import dev.weir.api.value.RawJson;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Batch}, indexed by row. A vector never changes once it has been handed on, so it may be shared and kept.
 * Only the rows in the batch's selection may be read, and the others hold anything.
 *
 * <p>The class of a vector does not follow from its field's type. Any field may come as an {@link ObjectVector} in one batch and as a
 * {@link LongVector} in the next, so a loop for one class needs a general one beside it, which uses {@link #value}.
 */
public abstract sealed class Vector permits FlatVector, DictionaryVector, ConstantVector, ObjectVector, LazyVector {
    /** A row's content, as {@link dev.weir.api.event.Event#slot} gives it: a value, or a {@link RawJson} that stands for one. */
    public abstract @Nullable Object content(int row);

    /** A row's value, of the class that {@link dev.weir.api.schema.Type.Kind} gives. */
    public final @Nullable Object value(int row) {
        return RawJson.resolve(content(row));
    }

    /** Returns whether the row's value is null. An absent field counts as null. */
    public boolean isNull(int row) {
        return value(row) == null;
    }

    /** A new vector of the listed rows, in that order. A row of -1 gives null. */
    public Vector take(int[] rows, int count) {
        VectorBuilder taken = new VectorBuilder(count);
        for (int i = 0; i < count; i++) {
            if (rows[i] < 0) {
                taken.setNull(i);
            } else {
                taken.copy(i, this, rows[i]);
            }
        }
        return taken.build();
    }

    /** Returns this column in decoded form. The result is never a {@link LazyVector}. */
    public Vector decoded() {
        return this;
    }
}
