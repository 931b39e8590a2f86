package dev.weir.transforms.table;

import java.util.Optional;

/**
 * A set of whole numbers that lie close together, as ids do. It has one bit for each number from the least to the greatest, so it stays in
 * the processor's cache where a hash table would not.
 */
final class WholeNumberSet {
    private final long least;
    private final long span;
    private final long[] bits;
    /** For each word of the bits, how many members come before it. */
    private final int[] ranks;

    private WholeNumberSet(long[] members, long least, long span) {
        this.least = least;
        this.span = span;
        bits = new long[(int) (span / Long.SIZE) + 1];
        ranks = new int[bits.length + 1];
        for (long member : members) {
            bits[(int) ((member - least) >>> 6)] |= 1L << (member - least);
        }
        for (int word = 0; word < bits.length; word++) {
            ranks[word + 1] = ranks[word] + Long.bitCount(bits[word]);
        }
    }

    /**
     * Builds the set from at least one number. Returns empty if the numbers lie too far apart to be worthwhile, or to fit in
     * {@code memory}.
     */
    static Optional<WholeNumberSet> of(long[] members, long memory) {
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        for (long member : members) {
            least = Math.min(least, member);
            most = Math.max(most, member);
        }
        long span = most - least;
        // Past this, making the bits would take longer than making a hash table.
        long worthwhile = (1L << 25) + 256L * members.length;
        return span < 0 || span > Math.min(worthwhile, 2 * memory)
                ? Optional.empty()
                : Optional.of(new WholeNumberSet(members, least, span));
    }

    /** The share of the numbers from the least to the greatest that are members. */
    double density() {
        return ranks[bits.length] / (span + 1.0);
    }

    /** Returns how many members are less than the given member. */
    int rank(long member) {
        long offset = member - least;
        int word = (int) (offset >>> 6);
        return ranks[word] + Long.bitCount(bits[word] & ((1L << offset) - 1));
    }

    /** Writes to {@code positions} each index below {@code count} whose row has a member as its value, and returns how many there are. */
    int findMembers(long[] values, int[] rows, int count, int[] positions) {
        long[] words = bits;
        long from = least;
        long greatest = span;
        int found = 0;
        for (int i = 0; i < count; i++) {
            long offset = values[rows[i]] - from;
            if (offset >= 0 && offset <= greatest) {
                positions[found] = i;
                found += (int) (words[(int) (offset >>> 6)] >>> offset) & 1;
            }
        }
        return found;
    }
}
