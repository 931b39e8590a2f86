package dev.weir.connectors.jdbc;

import dev.weir.values.convert.Numbers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A range of the incremental column below the overlap, for whose rows a mark keeps only a summary. That is enough to notice that a late row
 * has arrived, but not to tell which row it is. Each range starts just above the previous range's {@code upTo}.
 *
 * @param upTo the range's inclusive upper bound
 * @param greatestKey the greatest value of {@link RowIdentity#numberedBy}, if there is such a column and the range has rows
 * @param checksum the sum of the {@linkplain #hash hashes} of the values of {@link RowIdentity#summedBy}, or null if it is not known
 */
record CountedRange(
        Object upTo,
        long rows,
        @Nullable Number greatestKey,
        @Nullable Long checksum) implements Serializable {
    /** A prime that is small enough for no sum to overflow. */
    private static final long MODULUS = 1_000_000_007;

    private static final long SHIFT = 1_618_033_988;

    /** A hash that any database can compute. It squares the number, so that 21 and 49 do not add up to the same as 20 and 50. */
    static long hash(long value) {
        long shifted = value % MODULUS + SHIFT;
        return shifted * shifted % MODULUS;
    }

    /** Returns the SQL that computes {@link #hash(long)} of a column, or empty if the dialect has no remainder function. */
    static Optional<String> hash(String column, Dialect dialect) {
        return dialect.remainder(column, MODULUS)
                .map(remainder -> "(" + remainder + " + " + SHIFT + ")")
                .flatMap(shifted -> dialect.remainder("(" + shifted + " * " + shifted + ")", MODULUS));
    }
    /** The most ranges that a mark keeps. With several, deleting old rows in one range does not hide a late row in another. */
    private static final int MOST = 16;

    static CountedRange empty(Object upTo) {
        return new CountedRange(upTo, 0, null, 0L);
    }

    /**
     * Whether rows have been added since the earlier summary. Deleted rows can only lower the count and the greatest key, and cannot change
     * the checksum without changing the count.
     */
    boolean hasGrownSince(CountedRange earlier, boolean sameKey) {
        return rows > earlier.rows
                || (sameKey
                        && rows == earlier.rows
                        && checksum != null
                        && earlier.checksum != null
                        && !checksum.equals(earlier.checksum))
                || (sameKey
                        && greatestKey != null
                        && earlier.greatestKey != null
                        && Numbers.compare(greatestKey, earlier.greatestKey) > 0);
    }

    /** Merges this range with the next one. The result ends at {@code next}'s upper bound. */
    CountedRange and(CountedRange next) {
        return new CountedRange(
                next.upTo,
                rows + next.rows,
                greater(greatestKey, next.greatestKey),
                checksum == null || next.checksum == null ? null : checksum + next.checksum);
    }

    static @Nullable Number greater(@Nullable Number known, @Nullable Object other) {
        return other instanceof Number number
                        && Numbers.isFinite(number)
                        && (known == null || Numbers.compare(number, known) > 0)
                ? number
                : known;
    }

    /** Merges the neighbouring ranges with the fewest rows until at most {@link #MOST} are left. */
    static List<CountedRange> bounded(List<CountedRange> all) {
        List<CountedRange> ranges = new ArrayList<>(all);
        while (ranges.size() > MOST) {
            int first = IntStream.range(0, ranges.size() - 1)
                    .boxed()
                    .min(Comparator.comparingLong(i -> ranges.get(i).rows + ranges.get(i + 1).rows))
                    .orElseThrow();
            CountedRange second = ranges.remove(first + 1);
            ranges.set(first, ranges.get(first).and(second));
        }
        return ranges;
    }
}
