package dev.weir.transforms.table;

import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;

/**
 * Drops rows that are exact copies of earlier rows, using a bitmap indexed by {@link KeyCodes}. Once the columns have too many distinct
 * values, it lets every row through.
 */
public final class SeenRows {
    private static final long MOST_BYTES = 32 << 20;

    private final KeyCodes codes;
    private long[] seen = {};
    private int generation = -1;

    public SeenRows(long memory) {
        long half = Math.min(memory, MOST_BYTES) / 2;
        this.codes = new KeyCodes(KeyCodes.bitsWithin(half, 1), half);
    }

    /** Returns the rows that may be new. It can let a repeated row through, but never drops the first occurrence of a row. */
    public Selection unseen(Vector[] columns, Selection rows) {
        int[] packed = codes.pack(columns, rows);
        if (packed == null) {
            seen = new long[0];
            return rows;
        } else if (generation != codes.generation()) {
            generation = codes.generation();
            seen = new long[(1 << codes.bits()) / Long.SIZE + 1];
        }
        int[] kept = new int[rows.count()];
        int found = 0;
        for (int i = 0; i < kept.length; i++) {
            long word = seen[packed[i] >>> 6];
            kept[found] = rows.rows()[i];
            found += (int) (~word >>> packed[i]) & 1;
            seen[packed[i] >>> 6] = word | (1L << packed[i]);
        }
        return new Selection(kept, found);
    }
}
