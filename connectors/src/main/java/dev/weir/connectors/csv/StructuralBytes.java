package dev.weir.connectors.csv;

import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.bytes.LongWords;

/**
 * Finds the bytes of a window that may matter to CSV: delimiters, quotes and line ends, and a few false positives that the caller ignores.
 * It builds a bitmap with one long for each 64 bytes. That is faster than searching from cell to cell, where each search must wait for the
 * one before it.
 */
final class StructuralBytes {
    private static final long ONES = LongWords.repeat(1);

    /** With this bit flipped, a quote comes straight after the control characters, and one comparison finds them all. */
    private static final long FLIPS = LongWords.repeat(2);

    private static final long BOUNDS = LongWords.repeat(('"' ^ 2) + 1);

    /** Multiplying by this gathers the eight high bits in the top byte. */
    private static final long GATHER = 0x0002040810204081L;

    private final long delimiters;
    private byte[] bytes = {};
    private long[] blocks = {};
    private long seenBytes;

    StructuralBytes(int delimiter) {
        delimiters = LongWords.repeat(delimiter);
    }

    /** Returns the bitmap of the window, with a long for each 64 bytes. The line feed at the limit is always marked, so searches end. */
    long[] of(ByteWindow window) {
        if (window.bytes() != bytes) {
            load(window.bytes(), window.capacity() / Long.SIZE + 1);
        }
        return blocks;
    }

    private void load(byte[] array, int count) {
        bytes = array;
        blocks = blocks.length < count ? new long[count] : blocks;
        seenBytes = 0;
        for (int block = 0; block < count; block++) {
            blocks[block] = block(array, block * Long.SIZE);
        }
    }

    private long block(byte[] array, int position) {
        long marks = 0;
        long all = 0;
        for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
            long word = LongWords.at(array, position + i);
            marks |= ((candidates(word, delimiters) * GATHER) >>> 56) << i;
            all |= word;
        }
        seenBytes |= all;
        return marks;
    }

    /** Sets the high bit of every quote, control character and ASCII delimiter, and perhaps of some bytes that follow one. */
    static long candidates(long word, long delimiters) {
        return (((word ^ delimiters) - ONES) | ((word ^ FLIPS) - BOUNDS)) & ~word & LongWords.HIGH_BITS;
    }

    /** The position of the first mark from this one on, which must not be past the window's limit. */
    int next(int position) {
        int block = position >>> 6;
        long left = blocks[block] & (-1L << position);
        while (left == 0) {
            left = blocks[++block];
        }
        return (block << 6) + Long.numberOfTrailingZeros(left);
    }

    /** Returns true only if all the bytes of a range are ASCII. It may return false because of up to seven bytes after the range. */
    boolean isAscii(int start, int end) {
        if ((seenBytes & LongWords.HIGH_BITS) == 0) {
            return true;
        }
        long all = 0;
        for (int position = start; position < end; position += Long.BYTES) {
            all |= LongWords.at(bytes, position);
        }
        return (all & LongWords.HIGH_BITS) == 0;
    }
}
