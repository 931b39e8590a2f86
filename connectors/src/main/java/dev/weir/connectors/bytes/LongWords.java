package dev.weir.connectors.bytes;

import dev.weir.api.codec.Bytes;

/** Looks at eight bytes at a time, in a long. */
public final class LongWords {
    /** The bit of each byte that is set outside ASCII. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final long LOW_BITS = 0x0101010101010101L;

    private LongWords() {}

    public static long at(byte[] bytes, int position) {
        return Bytes.word(bytes, position);
    }

    public static long repeat(int character) {
        return LOW_BITS * character;
    }

    /** Marks the first byte that equals the pattern's. Later marks may be false, so ask only for {@link #first}. */
    public static long matches(long word, long pattern) {
        long difference = word ^ pattern;
        return (difference - LOW_BITS) & ~difference & HIGH_BITS;
    }

    /** As {@link #matches}, for the first byte that is less than the pattern's, which is ASCII. */
    public static long below(long word, long pattern) {
        return (word - pattern) & ~word & HIGH_BITS;
    }

    /** As {@link #matches}, for the first byte that is no digit. */
    public static long notDigits(long word) {
        long values = word ^ repeat('0');
        return (values | (values + repeat(0x76))) & HIGH_BITS;
    }

    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /**
     * The number that a stretch of digits makes, or -1 if it holds anything else. Up to eight bytes take no loop, whose
     * end the processor could not foresee. Past 18 digits the result means nothing.
     *
     * @param gap the position of one byte to leave out, or the end
     */
    public static long digits(byte[] bytes, int start, int gap, int end) {
        if (end - start > Long.BYTES) {
            return manyDigits(bytes, start, gap, end);
        }
        long word = at(bytes, start);
        long before = gap - start == Long.BYTES ? -1 : (1L << (8 * (gap - start))) - 1;
        return eightDigits((word & before) | ((word >>> 8) & ~before), end - start - (gap < end ? 1 : 0));
    }

    /** The same for a stretch with no gap. */
    public static long digits(byte[] bytes, int start, int end) {
        return end - start > Long.BYTES
                ? manyDigits(bytes, start, end, end)
                : eightDigits(at(bytes, start), end - start);
    }

    /** The number in a word's first bytes, or -1. */
    private static long eightDigits(long word, int count) {
        long digits = (word ^ repeat('0')) << (8 * (Long.BYTES - count));
        if (count <= 0 || ((digits | (digits + repeat(0x76))) & HIGH_BITS) != 0) {
            return -1;
        }
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
    }

    private static long manyDigits(byte[] bytes, int start, int gap, int end) {
        long number = 0;
        for (int i = start; i < end; i++) {
            int digit = bytes[i] - '0';
            if (i != gap) {
                if (digit < 0 || digit > 9) {
                    return -1;
                }
                number = number * 10 + digit;
            }
        }
        return number;
    }

    /** The position of the first such byte from the start on, or one at or past the limit. Reads up to a word beyond it. */
    public static int find(byte[] bytes, int start, int limit, long pattern) {
        int position = start;
        for (; position < limit; position += Long.BYTES) {
            long marks = matches(at(bytes, position), pattern);
            if (marks != 0) {
                return position + first(marks);
            }
        }
        return position;
    }
}
