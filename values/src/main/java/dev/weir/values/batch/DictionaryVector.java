package dev.weir.values.batch;

import org.jspecify.annotations.Nullable;

/**
 * A column whose rows refer to the entries of another vector. Batches that follow each other often share the entries, so a stage can
 * work on each entry once, and remember its results for as long as {@link #entries} is the same object.
 */
public final class DictionaryVector extends Vector {
    private final Vector entries;
    private final int entryCount;
    private final int[] ids;

    /** @param entries a vector that is neither lazy nor a dictionary itself, all of whose rows may be read. A null is an entry like any other */
    public DictionaryVector(Vector entries, int entryCount, int[] ids) {
        this.entries = entries;
        this.entryCount = entryCount;
        this.ids = ids;
    }

    public Vector entries() {
        return entries;
    }

    public int entryCount() {
        return entryCount;
    }

    /** Returns, for each row, the index of its entry in {@link #entries}. */
    public int[] ids() {
        return ids;
    }

    @Override
    public @Nullable Object content(int row) {
        return entries.content(ids[row]);
    }

    @Override
    public boolean isNull(int row) {
        return entries.isNull(ids[row]);
    }

    @Override
    public Vector take(int[] rows, int count) {
        int[] taken = new int[count];
        boolean hasGaps = false;
        for (int i = 0; i < count; i++) {
            hasGaps |= rows[i] < 0;
            taken[i] = rows[i] < 0 ? -1 : ids[rows[i]];
        }
        return hasGaps ? entries.take(taken, count) : new DictionaryVector(entries, entryCount, taken);
    }
}
