package dev.weir.transforms.table;

import dev.weir.api.batch.FlatVector;
import dev.weir.api.batch.LongVector;
import dev.weir.api.batch.Selection;
import dev.weir.api.batch.Vector;

/**
 * Gives each long of a column its distance from a base as its code. Ids and dates usually lie close together, and then this needs no
 * table. The first codes stand for the kinds of null.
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

    /** How many bits the codes have. When this grows, the earlier codes no longer mean anything. */
    int bits() {
        return bits;
    }

    /** Gives the code of each selected row, by its position in the selection, and says whether it could within so many bits. */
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

    /** Says whether every code has the present number of bits, and is none of those for nulls. */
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

    /** Takes at least one more bit, and puts the values so far in the middle of what those hold. */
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
