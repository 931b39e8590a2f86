package dev.weir.transforms.table;

import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;

/**
 * Codes each long of a column as its distance from a base value. Ids and dates usually lie close together, so they get small codes without
 * a hash table. The lowest codes are reserved for null and absent values.
 */
final class RangeCodes {
    private static final int NULL_CODES = FlatVector.ABSENT + 1;
    private static final long GREATEST = 1L << 61;

    private LongVector.Kind kind = LongVector.Kind.NUMBER;
    private int scale;
    private long least = Long.MAX_VALUE;
    private long most = Long.MIN_VALUE;
    private long base;
    private int bits;

    /** Returns the width of the codes in bits. When it grows, the earlier codes become invalid. */
    int bits() {
        return bits;
    }

    /**
     * Writes the code of each selected row, by its position in the selection. Returns false if the column is not longs of one kind and
     * scale, or if the codes would need more than {@code mostBits} bits.
     */
    boolean encode(Vector column, Selection selection, int mostBits, int[] codes) {
        if (!(column instanceof LongVector longs)
                || longs.ownScales() != null
                || (bits > 0 && (longs.kind() != kind || longs.scale() != scale))) {
            return false;
        }
        kind = longs.kind();
        scale = longs.scale();
        int[] rows = selection.rows();
        int count = selection.count();
        if (bits == 0 || !subtractBase(longs.values(), rows, count, codes)) {
            if (!widen(longs.values(), rows, count, mostBits)) {
                return false;
            }
            subtractBase(longs.values(), rows, count, codes);
        }
        byte[] nulls = longs.nulls();
        for (int i = 0; nulls != null && i < count; i++) {
            codes[i] = nulls[rows[i]] == 0 ? codes[i] : nulls[rows[i]];
        }
        return true;
    }

    /** Writes the codes, and returns whether they all fit the current width and avoid the codes that are reserved for nulls. */
    private boolean subtractBase(long[] values, int[] rows, int count, int[] codes) {
        long from = base;
        long seen = 0;
        for (int i = 0; i < count; i++) {
            long code = values[rows[i]] - from;
            codes[i] = (int) code;
            seen |= code | (code - NULL_CODES);
        }
        return seen >>> bits == 0;
    }

    /**
     * Widens the codes by at least one bit, and centres the values seen so far in the new range. Returns false if they cannot be coded
     * within {@code mostBits} bits.
     */
    private boolean widen(long[] values, int[] rows, int count, int mostBits) {
        for (int i = 0; i < count; i++) {
            least = Math.min(least, values[rows[i]]);
            most = Math.max(most, values[rows[i]]);
        }
        if (least > most || least < -GREATEST || most > GREATEST) {
            return false;
        }
        long span = most - least + 1 + NULL_CODES;
        bits = Math.max(bits + 1, Long.SIZE - Long.numberOfLeadingZeros(span));
        base = least - NULL_CODES - ((1L << bits) - span) / 2;
        return bits <= mostBits;
    }
}
