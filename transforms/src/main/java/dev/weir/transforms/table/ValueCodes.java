package dev.weir.transforms.table;

import dev.weir.api.codec.ByteWriter;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ValueCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the different values of one column from 0 up. Values that are equal but spelled differently, such as 2 and 2.0, get
 * different codes. The codes of dictionary entries, longs, doubles and short texts are cached, so those are encoded only once.
 */
final class ValueCodes {
    /** There must be fewer values than this when a batch starts, so that the codes of the largest batch still fit {@link #CODE_BITS}. */
    static final int MOST_VALUES = 1 << 18;

    private static final int CODE_BITS = 20;
    private static final int CODE_MASK = (1 << CODE_BITS) - 1;
    private static final int LEAST_INDEX_BITS = 10;

    private final KeyTable values = new KeyTable();
    private final ByteWriter spelling = new ByteWriter();

    private @Nullable Vector entries;

    /** For each entry of the current dictionary, its code plus one, or 0 if no row has used the entry yet. */
    private int[] entryCodes = {};

    /**
     * A cache of the codes of longs, indexed by a long's lowest bits. An entry's low {@link #CODE_BITS} bits hold the code plus one, and
     * its other bits hold the long without its lowest {@link #LEAST_INDEX_BITS} bits.
     */
    private long[] longCodes = {};

    private LongVector.Kind longKind = LongVector.Kind.NUMBER;
    private int longScale;

    /** Pairs of a double's bits and its code plus one, indexed by a hash of the bits. */
    private long[] doubleCodes = {};

    /** A cache like {@link #doubleCodes} for texts of at most seven bytes, each packed into a long. */
    private long[] textCodes = {};

    int size() {
        return values.size();
    }

    long bytes() {
        return values.bytes()
                + 4L * entryCodes.length
                + 8L * (longCodes.length + doubleCodes.length + textCodes.length);
    }

    /** Gives the code of each selected row, by its position in the selection. */
    void encode(Vector column, Selection selection, int[] codes) {
        int[] rows = selection.rows();
        int count = selection.count();
        if (column instanceof DictionaryVector dictionary) {
            useEntries(dictionary);
            int[] ids = dictionary.ids();
            for (int i = 0; (i = copyEntryCodes(ids, rows, i, count, codes)) < count; i++) {
                codes[i] = code(column, rows[i]);
                entryCodes[ids[rows[i]]] = codes[i] + 1;
            }
        } else if (column instanceof LongVector longs && longs.ownScales() == null) {
            useLongs(longs);
            for (int i = 0; (i = copyLongCodes(longs, rows, i, count, codes)) < count; i++) {
                codes[i] = code(column, rows[i]);
                remember(longs, rows[i], codes[i]);
            }
        } else if (column instanceof DoubleVector doubles) {
            encodeDoubles(doubles, rows, count, codes);
        } else if (column instanceof TextVector texts) {
            encodeTexts(texts, rows, count, codes);
        } else if (column instanceof ConstantVector) {
            Arrays.fill(codes, 0, count, code(column, 0));
        } else {
            for (int i = 0; i < count; i++) {
                codes[i] = code(column, rows[i]);
            }
        }
    }

    private int code(Vector column, int row) {
        spelling.clear();
        ValueCodec.write(column, row, spelling);
        return values.add(spelling.array(), 0, spelling.size());
    }

    @SuppressWarnings("ReferenceEquality") // Batches share the entries as one object.
    private void useEntries(DictionaryVector dictionary) {
        if (dictionary.entries() != entries || dictionary.entryCount() > entryCodes.length) {
            entries = dictionary.entries();
            entryCodes = new int[dictionary.entryCount()];
        }
    }

    /** Copies the cached codes of dictionary rows. Returns the position of the first row that has none, or {@code count}. */
    private int copyEntryCodes(int[] ids, int[] rows, int from, int count, int[] codes) {
        int[] cached = entryCodes;
        for (int i = from; i < count; i++) {
            int code = cached[ids[rows[i]]] - 1;
            if (code < 0) {
                return i;
            }
            codes[i] = code;
        }
        return count;
    }

    /** A power of two with room to spare for all the values so far. */
    private int cacheSize() {
        return Math.max(1 << LEAST_INDEX_BITS, Integer.highestOneBit(size()) * 4);
    }

    private void encodeDoubles(DoubleVector column, int[] rows, int count, int[] codes) {
        doubleCodes = doubleCodes.length < 2 * cacheSize() ? new long[2 * cacheSize()] : doubleCodes;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            codes[i] = column.isNull(row)
                    ? code(column, row)
                    : cachedCode(doubleCodes, Double.doubleToRawLongBits(column.values()[row]), column, row);
        }
    }

    private void encodeTexts(TextVector column, int[] rows, int count, int[] codes) {
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int length = column.lengths()[row];
            if (column.isNull(row) || length >= Long.BYTES) {
                codes[i] = code(column, row);
                continue;
            }
            textCodes = textCodes.length < 2 * cacheSize() ? new long[2 * cacheSize()] : textCodes;
            byte[] bytes = column.arrays()[row];
            // The leading 1 marks the length.
            long bits = 1;
            for (int at = column.starts()[row], end = at + length; at < end; at++) {
                bits = bits << Byte.SIZE | (bytes[at] & 0xFF);
            }
            codes[i] = cachedCode(textCodes, bits, column, row);
        }
    }

    /**
     * @param bits a long that identifies the value: no other value in the same cache has the same bits
     */
    private int cachedCode(long[] cache, long bits, Vector column, int row) {
        int at = (int) (KeyTable.mix(KeyTable.mix(bits)) >>> 32) & (cache.length - 2);
        if (cache[at] != bits || cache[at + 1] == 0) {
            cache[at] = bits;
            cache[at + 1] = code(column, row) + 1L;
        }
        return (int) cache[at + 1] - 1;
    }

    private void useLongs(LongVector longs) {
        int wanted = cacheSize();
        if (longs.kind() != longKind || longs.scale() != longScale || longCodes.length < wanted) {
            longKind = longs.kind();
            longScale = longs.scale();
            longCodes = new long[wanted];
        }
    }

    /** Copies the cached codes of longs. Returns the position of the first row that has none, or {@code count}. */
    private int copyLongCodes(LongVector column, int[] rows, int from, int count, int[] codes) {
        long[] cached = longCodes;
        long[] longs = column.values();
        for (int i = from; i < count; i++) {
            long value = longs[rows[i]];
            long entry = cached[(int) value & (cached.length - 1)];
            int code = ((int) entry & CODE_MASK) - 1;
            if (code < 0 || entry >> CODE_BITS != value >> LEAST_INDEX_BITS || column.isNull(rows[i])) {
                return i;
            }
            codes[i] = code;
        }
        return count;
    }

    private void remember(LongVector column, int row, int code) {
        long value = column.values()[row];
        long entry = (value >> LEAST_INDEX_BITS << CODE_BITS) | (code + 1);
        if (!column.isNull(row) && entry >> CODE_BITS == value >> LEAST_INDEX_BITS) {
            longCodes[(int) value & (longCodes.length - 1)] = entry;
        }
    }
}
