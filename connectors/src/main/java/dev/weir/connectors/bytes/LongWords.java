package dev.weir.connectors.bytes;

import dev.weir.api.codec.Bytes;

/** Searches and parses bytes eight at a time, by loading them into a long (a "word"). */
public final class LongWords {
    /** The high bit of each byte, which is set only in bytes that are not ASCII. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final long LOW_BITS = 0x0101010101010101L;

    private LongWords() {}

    public static long at(byte[] bytes, int position) {
        return Bytes.word(bytes, position);
    }

    public static long repeat(int character) {
        return LOW_BITS * character;
    }

    /**
     * Sets the high bit of the first byte of {@code word} that equals the pattern's byte. Later bytes may be marked wrongly, so rely only
     * on the position that {@link #first} returns.
     */
    public static long matches(long word, long pattern) {
        long difference = word ^ pattern;
        return (difference - LOW_BITS) & ~difference & HIGH_BITS;
    }

    /** Marks the first byte that is less than the pattern's byte, which must be ASCII. Later marks may be wrong, as in {@link #matches}. */
    public static long below(long word, long pattern) {
        return (word - pattern) & ~word & HIGH_BITS;
    }

    /** Marks the first byte that is not a digit. Later marks may be wrong, as in {@link #matches}. */
    public static long notDigits(long word) {
        long values = word ^ repeat('0');
        return (values | (values + repeat(0x76))) & HIGH_BITS;
    }

    public static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /**
     * Parses a range of digits, or returns -1 if it holds anything else. Up to eight bytes are parsed without a loop, which avoids a
     * mispredicted branch. The result is meaningless for more than 18 digits.
     *
     * @param gap the position of one byte to skip, such as a decimal point, or {@code end} to skip none
     */
    public static long digits(byte[] bytes, int start, int gap, int end) {
        if (end - start > Long.BYTES) {
            return manyDigits(bytes, start, gap, end);
        }
        long word = at(bytes, start);
        long before = gap - start == Long.BYTES ? -1 : (1L << (8 * (gap - start))) - 1;
        return eightDigits((word & before) | ((word >>> 8) & ~before), end - start - (gap < end ? 1 : 0));
    }

    /** Parses a range of up to 18 digits, or returns -1 if it is empty or holds anything else. */
    public static long digits(byte[] bytes, int start, int end) {
        return end - start > Long.BYTES
                ? manyDigits(bytes, start, end, end)
                : eightDigits(at(bytes, start), end - start);
    }

    /** Parses the first {@code count} bytes of a word, or returns -1 if there are none or they are not all digits. */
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

    /**
     * Returns the position of the first byte from {@code start} on that equals the pattern's byte, or a position at or past the limit if
     * there is none. It may read up to eight bytes beyond the limit.
     */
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
