package dev.weir.transforms.table;

import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Packs the {@link RangeCodes} or the {@link ValueCodes} of several columns into one small number for each row, which can index an array.
 * Two rows have the same number only if their values have the same representation in every column. Once the columns have too many distinct
 * values, it gives up permanently.
 */
final class KeyCodes {
    private final int mostBits;
    private final long memory;
    private ValueCodes[] columns = {};
    /** The range coder of each column. An entry becomes null when its column switches to {@link ValueCodes}. */
    private @Nullable RangeCodes[] ranges = {};

    private int[] codes = {};
    private int[] packed = {};
    private int bits;
    private int generation;
    private boolean hasGivenUp;

    KeyCodes(int mostBits, long memory) {
        this.mostBits = mostBits;
        this.memory = memory;
    }

    int bits() {
        return bits;
    }

    /** Returns a counter that changes whenever the numbers returned earlier by {@link #pack} become invalid. */
    int generation() {
        return generation;
    }

    /**
     * Returns each selected row's number, by its position in the selection, or null if there are too many distinct values. The next call
     * reuses the array.
     */
    int @Nullable [] pack(Vector[] keys, Selection rows) {
        if (hasGivenUp) {
            return null;
        }
        if (columns.length != keys.length) {
            columns = Stream.generate(ValueCodes::new).limit(keys.length).toArray(ValueCodes[]::new);
            ranges = Stream.generate(RangeCodes::new).limit(keys.length).toArray(RangeCodes[]::new);
        }
        if (packed.length < rows.count()) {
            packed = new int[rows.count()];
            codes = new int[rows.count()];
        }
        int before = bits;
        // Values that are far apart need fewer bits if they are numbered in order of arrival, so switch the widest
        // range column to that.
        while (!packWithinLimits(keys, rows)) {
            if (!dropWidestRange()) {
                hasGivenUp = true;
                columns = new ValueCodes[0];
                return null;
            }
        }
        generation += bits == before ? 0 : 1;
        return packed;
    }

    private boolean packWithinLimits(Vector[] keys, Selection rows) {
        bits = 0;
        long bytes = 0;
        for (int column = 0; column < keys.length; column++) {
            int width = encode(column, keys[column], rows, column == 0 ? packed : codes);
            bits += width;
            bytes += columns[column].bytes();
            if (bits > mostBits || bytes > memory || columns[column].size() >= ValueCodes.MOST_VALUES) {
                return false;
            } else if (column > 0) {
                append(packed, codes, width, rows.count());
            }
        }
        return true;
    }

    /** Writes one column's codes to {@code out}, and returns their width in bits. */
    private int encode(int column, Vector values, Selection rows, int[] out) {
        RangeCodes range = ranges[column];
        if (range != null && range.encode(values, rows, mostBits, out)) {
            return range.bits();
        } else if (range != null) {
            ranges[column] = null;
            generation++;
        }
        columns[column].encode(values, rows, out);
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, columns[column].size() - 1));
    }

    private boolean dropWidestRange() {
        int widest = -1;
        for (int column = 0, most = 0; column < ranges.length; column++) {
            RangeCodes range = ranges[column];
            if (range != null && range.bits() > most) {
                most = range.bits();
                widest = column;
            }
        }
        if (widest >= 0) {
            ranges[widest] = null;
            generation++;
        }
        return widest >= 0;
    }

    private static void append(int[] packed, int[] codes, int width, int count) {
        for (int i = 0; i < count; i++) {
            packed[i] = (packed[i] << width) | codes[i];
        }
    }

    /** Returns the widest index, in bits, for which an array with {@code bitsEach} bits in each entry fits in {@code bytes} bytes. */
    static int bitsWithin(long bytes, int bitsEach) {
        return 63 - Long.numberOfLeadingZeros(Math.max(1, bytes * Byte.SIZE / bitsEach));
    }
}
