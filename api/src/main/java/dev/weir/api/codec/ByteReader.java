package dev.weir.api.codec;

import java.util.Arrays;

/** A cursor over part of an array, which reads what a {@link ByteWriter} wrote. */
public final class ByteReader {
    private byte[] bytes = {};
    private int position;
    private int end;

    public static ByteReader of(byte[] bytes) {
        return new ByteReader().reset(bytes, 0, bytes.length);
    }

    /** Reads what the writer holds now. */
    public static ByteReader of(ByteWriter writer) {
        return new ByteReader().reset(writer.array(), 0, writer.size());
    }

    public ByteReader reset(byte[] source, int start, int limit) {
        bytes = source;
        position = start;
        end = limit;
        return this;
    }

    /** Points this reader at the bytes that the other reader has not read yet. The other reader does not move. */
    public ByteReader reset(ByteReader other) {
        return reset(other.bytes, other.position, other.end);
    }

    public byte[] array() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public void skip(int length) {
        position += length;
    }

    /** Reads one byte as an unsigned number from 0 to 255. */
    public int readByte() {
        return bytes[position++] & 0xFF;
    }

    public long readFixed(int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = (value << 8) | readByte();
        }
        return value;
    }

    public long readCount() {
        if (position <= bytes.length - Long.BYTES) {
            long word = Bytes.word(bytes, position);
            int length = Bytes.countLength(word);
            if (length <= Long.BYTES) {
                position += length;
                return Bytes.count(word, length);
            }
        }
        return readCountByBytes();
    }

    private long readCountByBytes() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    public long readSigned() {
        return Bytes.unfolded(readCount());
    }

    /** Points another reader at the next chunk, without copying it. */
    public void readChunk(ByteReader chunk) {
        int length = (int) readCount();
        chunk.reset(bytes, position, position + length);
        position += length;
    }

    /** Reads the length-prefixed bytes that {@link ByteWriter#writeChunk} wrote, and returns a copy of them. */
    public byte[] readChunk() {
        int length = (int) readCount();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    /** Compares the unread bytes of the two readers as unsigned bytes. Neither reader moves. */
    public int compareRest(ByteReader other) {
        return Arrays.compareUnsigned(bytes, position, end, other.bytes, other.position, other.end);
    }
}
