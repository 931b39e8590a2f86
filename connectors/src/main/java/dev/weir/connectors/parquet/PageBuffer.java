package dev.weir.connectors.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/** The bytes of a page that is being written. A loop reserves room once, and then writes straight into the array. */
final class PageBuffer {
    byte[] bytes = {};
    int size;

    /** Makes room for {@code more} bytes plus eight spare ones, and returns the array. */
    byte[] reserve(long more) {
        long least = size + more + Long.BYTES;
        if (least > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(least, Math.min(1 << 30, bytes.length * 3L / 2))));
        }
        return bytes;
    }

    void add(byte[] array, int start, int length) {
        System.arraycopy(array, start, reserve(length), size, length);
        size += length;
    }

    /** Adds bytes after their length, as the plain encoding has them. */
    void addWithLength(byte[] array, int start, int length) {
        LittleEndian.putInt(reserve(Integer.BYTES + (long) length), size, length);
        System.arraycopy(array, start, bytes, size + Integer.BYTES, length);
        size += Integer.BYTES + length;
    }

    /** Returns the bytes as the Parquet library's input type, without copying them. */
    BytesInput asInput() {
        return BytesInput.from(bytes, 0, size);
    }
}
