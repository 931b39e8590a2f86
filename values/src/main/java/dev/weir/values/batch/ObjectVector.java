package dev.weir.values.batch;

import org.jspecify.annotations.Nullable;

/** A column of boxed values of any kinds: nested values, JSON that has not been parsed, and whatever fits no other vector. */
public final class ObjectVector extends Vector {
    private final @Nullable Object[] contents;

    public ObjectVector(@Nullable Object[] contents) {
        this.contents = contents;
    }

    @Override
    public @Nullable Object content(int row) {
        return contents[row];
    }
}
