package dev.weir.api.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads, writes and compares bytes a word (eight bytes) at a time. That avoids a loop for each value, whose end the processor could not
 * predict. A method that writes may overwrite up to eight bytes after the value, so the array must have room for them.
 */
public final class Bytes {
    /** The maximum number of bytes that {@link #putCount} needs. */
    public static final int COUNT_ROOM = 10;

    private static final VarHandle LITTLE = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Bytes() {}

    /** Reads the eight bytes at a position as a little-endian long. */
    public static long word(byte[] bytes, int at) {
        return (long) LITTLE.get(bytes, at);
    }

    /** Writes the lowest bytes of a number, the most significant first, and gives the position after them. */
    public static int putFixed(byte[] bytes, int at, long value, int width) {
        LITTLE.set(bytes, at, Long.reverseBytes(value << (Byte.SIZE * (Long.BYTES - width))));
        return at + width;
    }

    /** Writes a count, which is a non-negative number encoded as a varint with seven bits in each byte. Returns the position after it. */
    public static int putCount(byte[] bytes, int at, long value) {
        if (value >>> 56 != 0) {
            return putLargeCount(bytes, at, value);
        }
        // Multiplying by 37 / 256 divides a number below 56 by seven.
        int last = ((63 - Long.numberOfLeadingZeros(value | 1)) * 37) >>> 8;
        long spread = (value & 0x0FFFFFFFL) | (value & 0x00FFFFFFF0000000L) << 4;
        spread = (spread & 0x00003FFF00003FFFL) | (spread & 0x0FFFC0000FFFC000L) << 2;
        spread = (spread & 0x007F007F007F007FL) | (spread & 0x3F803F803F803F80L) << 1;
        LITTLE.set(bytes, at, spread | (HIGH_BITS & ((1L << (Byte.SIZE * last)) - 1)));
        return at + last + 1;
    }

    private static int putLargeCount(byte[] bytes, int start, long value) {
        int at = start;
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[at++] = (byte) (rest | 0x80);
        }
        bytes[at] = (byte) rest;
        return at + 1;
    }

    /**
     * Returns the length in bytes of the varint at the start of a word. It is more than eight if the varint does not end within the word.
     */
    public static int countLength(long word) {
        return (Long.numberOfTrailingZeros(~word & HIGH_BITS) >>> 3) + 1;
    }

    /** Decodes the varint in the first {@code length} bytes of a word. */
    public static long count(long word, int length) {
        long bits = word & (-1L >>> (Long.SIZE - Byte.SIZE * length));
        bits = (bits & 0x007F007F007F007FL) | (bits & 0x7F007F007F007F00L) >>> 1;
        bits = (bits & 0x00003FFF00003FFFL) | (bits & 0x3FFF00003FFF0000L) >>> 2;
        return (bits & 0x0FFFFFFFL) | (bits & 0x0FFFFFFF00000000L) >>> 4;
    }

    /** Zigzag-encodes a signed number, so that a number near zero makes a short varint. */
    public static long folded(long value) {
        return (value << 1) ^ (value >> 63);
    }

    /** Decodes a number that {@link #folded} has zigzag-encoded. */
    public static long unfolded(long count) {
        return (count >>> 1) ^ -(count & 1);
    }

    /** Returns the length of the common prefix of two byte ranges, each {@code length} bytes long. */
    public static int shared(byte[] first, int firstStart, byte[] second, int secondStart, int length) {
        int words =
                Math.min(length, Math.min(first.length - firstStart, second.length - secondStart) - (Long.BYTES - 1));
        int done = 0;
        for (; done < words; done += Long.BYTES) {
            long difference = word(first, firstStart + done) ^ word(second, secondStart + done);
            if (difference != 0) {
                return Math.min(length, done + (Long.numberOfTrailingZeros(difference) >>> 3));
            }
        }
        while (done < length && first[firstStart + done] == second[secondStart + done]) {
            done++;
        }
        return Math.min(length, done);
    }
}
