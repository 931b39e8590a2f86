package dev.weir.values.batch;

import dev.weir.api.value.RawJson;
import org.jspecify.annotations.Nullable;

/** A column that has the same content in every row. */
public final class ConstantVector extends Vector {
    public static final ConstantVector NULL = new ConstantVector(null);
    public static final ConstantVector ABSENT = new ConstantVector(RawJson.ABSENT);

    private final @Nullable Object content;

    public ConstantVector(@Nullable Object content) {
        this.content = content;
    }

    @Override
    public @Nullable Object content(int row) {
        return content;
    }

    @Override
    public Vector take(int[] rows, int count) {
        for (int i = 0; i < count && content != null; i++) {
            if (rows[i] < 0) {
                return super.take(rows, count);
            }
        }
        return this;
    }
}
