package dev.weir.connectors.parquet;

import dev.weir.connectors.typed.Stored;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Decodes values in the plain encoding, where each follows the last. Slices share the page's array. */
final class PlainDecoder implements PageDecoder.Values {
    private final PrimitiveTypeName type;
    private final byte[] page;

    /** The size of each value in bits, or 0 if each value starts with its own length. */
    private final long bits;

    /** The read position in the page, in bits, since a boolean takes one bit. */
    private long position;

    PlainDecoder(PrimitiveType column, byte[] page, int start) {
        this.type = column.getPrimitiveTypeName();
        this.page = page;
        this.position = 8L * start;
        this.bits = switch (type) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> 32;
            case INT64, DOUBLE -> 64;
            case INT96 -> 96;
            case FIXED_LEN_BYTE_ARRAY -> 8L * column.getTypeLength();
            case BINARY -> 0;
        };
    }

    @Override
    public void skip(int count) throws IOException {
        if (type == PrimitiveTypeName.BINARY) {
            int at = (int) (position / 8);
            for (int i = 0; i < count; i++) {
                at += Integer.BYTES + lengthAt(at);
            }
            position = 8L * at;
        } else {
            position += count * bits;
        }
        if (position > 8L * page.length) {
            throw PageDecoder.cutShort();
        }
    }

    private int lengthAt(int at) throws IOException {
        int room = page.length - at - Integer.BYTES;
        int length = room < 0 ? -1 : LittleEndian.getInt(page, at);
        if (length < 0 || length > room) {
            throw PageDecoder.cutShort();
        }
        return length;
    }

    @Override
    public void read(RawValues out, int from, int to) throws IOException {
        long firstBit = position;
        int start = (int) (position / 8);
        if (type == PrimitiveTypeName.BINARY) {
            position = 8L * readSlices(start, out.starts, out.lengths, from, to);
        } else {
            skip(to - from);
        }
        switch (type) {
            case BOOLEAN -> readBits(firstBit, out.longs, from, to);
            case INT32, FLOAT -> readInts(start, out.longs, from, to);
            case INT64, DOUBLE -> readLongs(start, out.longs, from, to);
            case INT96, FIXED_LEN_BYTE_ARRAY -> {
                int length = (int) (bits / 8);
                for (int row = from; row < to; row++) {
                    out.starts[row] = start + (row - from) * length;
                }
                Arrays.fill(out.lengths, from, to, length);
                Arrays.fill(out.arrays, from, to, page);
                out.isAscii = false;
            }
            case BINARY -> {
                Arrays.fill(out.arrays, from, to, page);
                // The range includes the length prefixes. One may look like non-ASCII, which only makes the caller
                // check each value.
                out.isAscii = out.isAscii && Stored.isAscii(page, start, (int) (position / 8));
            }
        }
    }

    private int readSlices(int start, int[] starts, int[] lengths, int from, int to) throws IOException {
        int at = start;
        for (int row = from; row < to; row++) {
            int length = lengthAt(at);
            starts[row] = at + Integer.BYTES;
            lengths[row] = length;
            at += Integer.BYTES + length;
        }
        return at;
    }

    private void readBits(long firstBit, long[] out, int from, int to) {
        for (int row = from; row < to; row++) {
            long bit = firstBit + row - from;
            out[row] = page[(int) (bit >>> 3)] >> (bit & 7) & 1;
        }
    }

    private void readInts(int start, long[] out, int from, int to) {
        for (int i = 0; i < to - from; i++) {
            out[from + i] = LittleEndian.getInt(page, start + i * Integer.BYTES);
        }
    }

    private void readLongs(int start, long[] out, int from, int to) {
        ByteBuffer.wrap(page, start, (to - from) * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(out, from, to - from);
    }
}
