package dev.weir.values.codec;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.Bytes;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a column of values that {@link ValueCodec} wrote. As long as the values have the same tag or are null, a loop specialised for that
 * tag reads them.
 */
final class ColumnDecoder {
    private final byte[] bytes;
    private final int[] positions;
    private final int count;

    /** Past this position there is no room for a tag and a word. */
    private final int limit;

    private byte @Nullable [] nulls;

    private ColumnDecoder(byte[] bytes, int[] positions, int count) {
        this.bytes = bytes;
        this.positions = positions;
        this.count = count;
        this.limit = bytes.length - 1 - Long.BYTES;
    }

    static Vector read(byte[] bytes, int[] positions, int count) {
        return new ColumnDecoder(bytes, positions, count).read();
    }

    private Vector read() {
        int tag = ValueCodec.NULL;
        for (int row = 0; row < count && isMissing(tag); row++) {
            tag = bytes[positions[row]];
        }
        int row = 0;
        if (tag == ValueCodec.TEXT) {
            int[] starts = new int[count];
            int[] lengths = new int[count];
            do {
                row = readTexts(row, starts, lengths);
            } while (row < count && skipMissing(row) && ++row < count);
            byte[][] arrays = new byte[count][];
            Arrays.fill(arrays, bytes);
            return readRest(new TextVector(arrays, starts, lengths, nulls), row);
        } else if (tag != ValueCodec.LONG && tag != ValueCodec.DATE && tag <= ValueCodec.DECIMAL) {
            return readRest(ConstantVector.NULL, 0);
        }
        long[] values = new long[count];
        do {
            row = readLongs(row, tag, values);
        } while (row < count && skipMissing(row) && ++row < count);
        return readRest(
                tag == ValueCodec.DATE
                        ? dates(values, row)
                        : new LongVector(values, tag == ValueCodec.LONG ? 0 : tag - ValueCodec.DECIMAL, null, nulls),
                row);
    }

    private static boolean isMissing(int tag) {
        return tag == ValueCodec.NULL || tag == ValueCodec.ABSENT;
    }

    /** If the row is null or absent, marks it, moves past it and returns true. Otherwise returns false. */
    private boolean skipMissing(int row) {
        int tag = bytes[positions[row]];
        if (isMissing(tag)) {
            nulls = nulls == null ? new byte[count] : nulls;
            nulls[row] = tag == ValueCodec.NULL ? FlatVector.NULL : FlatVector.ABSENT;
            positions[row]++;
        }
        return isMissing(tag);
    }

    /** Reads numbers with this tag whose varints fit in eight bytes. Returns the first row that it did not read, or the row count. */
    private int readLongs(int from, int tag, long[] values) {
        for (int row = from; row < count; row++) {
            int at = positions[row];
            if (at > limit || bytes[at] != tag) {
                return row;
            }
            long word = Bytes.word(bytes, at + 1);
            int length = Bytes.countLength(word);
            if (length > Long.BYTES) {
                return row;
            }
            values[row] = Bytes.unfolded(Bytes.count(word, length));
            positions[row] = at + 1 + length;
        }
        return count;
    }

    /** Reads consecutive texts. Returns the first row that it did not read, or the row count. */
    private int readTexts(int from, int[] starts, int[] lengths) {
        for (int row = from; row < count; row++) {
            int at = positions[row];
            if (at > limit || bytes[at] != ValueCodec.TEXT) {
                return row;
            }
            int length = bytes[at + 1];
            int start = at + 2;
            if (length < 0) {
                long word = Bytes.word(bytes, at + 1);
                length = (int) Bytes.count(word, Bytes.countLength(word));
                start = at + 1 + Bytes.countLength(word);
            }
            starts[row] = start;
            lengths[row] = length;
            positions[row] = start + length;
        }
        return count;
    }

    private Vector dates(long[] packed, int rows) {
        for (int row = 0; row < rows; row++) {
            packed[row] = nulls != null && nulls[row] != 0 ? 0 : ValueCodec.epochDay(packed[row]);
        }
        return new LongVector(LongVector.Kind.DATE, packed, nulls);
    }

    /**
     * Returns the whole column, given a vector of its first {@code rows} rows. The remaining rows are read one by one, whatever their tags.
     */
    private Vector readRest(Vector first, int rows) {
        if (rows == count) {
            return first;
        }
        VectorBuilder all = new VectorBuilder(count);
        for (int row = 0; row < rows; row++) {
            all.copy(row, first, row);
        }
        ByteReader in = new ByteReader();
        for (int row = rows; row < count; row++) {
            ValueCodec.read(in.reset(bytes, positions[row], bytes.length), all, row);
            positions[row] = in.position();
        }
        return all.build();
    }
}
