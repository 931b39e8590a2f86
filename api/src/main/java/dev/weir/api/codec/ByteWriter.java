package dev.weir.api.codec;

import dev.weir.api.value.Text;
import java.util.Arrays;

/** A growing array of bytes, made to be cleared and used again. */
public final class ByteWriter implements Comparable<ByteWriter> {
    private byte[] bytes;
    private int size;

    public ByteWriter() {
        this(32);
    }

    public ByteWriter(int capacity) {
        bytes = new byte[capacity];
    }

    /** Returns the backing array, whose first {@link #size} bytes are the ones written. Any later write may replace the array. */
    public byte[] array() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** Shrinks the writer to an earlier size, discarding the bytes written since then. */
    public void truncate(int earlier) {
        size = earlier;
    }

    /** Appends {@code length} bytes for the caller to fill, and returns the position of the first one in {@link #array}. */
    public int extend(int length) {
        int start = size;
        if (length > bytes.length - start) {
            grow(length);
        }
        size = start + length;
        return start;
    }

    private void grow(int length) {
        bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), bytes.length + bytes.length / 2));
    }

    public void writeByte(int value) {
        int at = extend(1);
        bytes[at] = (byte) value;
    }

    public void write(byte[] source, int offset, int length) {
        int at = extend(length);
        System.arraycopy(source, offset, bytes, at, length);
    }

    public void write(ByteWriter source) {
        write(source.bytes, 0, source.size);
    }

    public void write(Text text) {
        write(text.bytes(), text.offset(), text.length());
    }

    public void writeAscii(String text) {
        int at = extend(text.length());
        for (int i = 0; i < text.length(); i++) {
            bytes[at + i] = (byte) text.charAt(i);
        }
    }

    /** Writes the length as a varint and then the bytes. {@link ByteReader#readChunk} reads them back. */
    public void writeChunk(byte[] source, int offset, int length) {
        writeCount(length);
        write(source, offset, length);
    }

    /** Writes the lowest bytes of a number, the most significant first. */
    public void writeFixed(long value, int width) {
        int at = extend(Long.BYTES);
        size = Bytes.putFixed(bytes, at, value, width);
    }

    /** Writes a non-negative number as a varint, with seven bits in each byte. */
    public void writeCount(long value) {
        int at = extend(Bytes.COUNT_ROOM);
        size = Bytes.putCount(bytes, at, value);
    }

    public void writeSigned(long value) {
        writeCount(Bytes.folded(value));
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Returns a copy of the written bytes as text. They must be valid UTF-8. */
    public Text toText() {
        return new Text(toByteArray(), 0, size);
    }

    @Override
    public int compareTo(ByteWriter other) {
        return Arrays.compareUnsigned(bytes, 0, size, other.bytes, 0, other.size);
    }
}
