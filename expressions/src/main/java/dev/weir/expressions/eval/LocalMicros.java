package dev.weir.expressions.eval;

import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A vector of timestamps viewed as microseconds of local time, for zones in which the conversion is just adding an offset. Every day then
 * has 24 hours, so the parts of a time are plain arithmetic.
 *
 * @param present the rows that are not null
 * @param offset the microseconds to add to one of the vector's longs to get local time
 */
public record LocalMicros(LongVector moments, Selection present, long offset, int size) {
    public static final long PER_DAY = 86_400_000_000L;

    /**
     * The greatest supported distance from 1970 in microseconds, about 126,000 years. Two such distances can be added without an overflow.
     */
    static final long FARTHEST = 4_000_000_000_000_000_000L;

    /**
     * Returns the view of a vector. Returns null if it does not hold timestamps, if it holds instants and the zone's offset is not fixed,
     * or if a value is beyond {@link #FARTHEST}.
     */
    public static @Nullable LocalMicros of(Vector vector, ZoneId zone, Selection rows, int size) {
        if (!(vector instanceof LongVector longs)) {
            return null;
        }
        boolean isInstants = longs.kind() == LongVector.Kind.TIMESTAMPTZ;
        if (isInstants ? !zone.getRules().isFixedOffset() : longs.kind() != LongVector.Kind.TIMESTAMP) {
            return null;
        }
        long offset = isInstants ? zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds() * LongVector.MICROS : 0;
        Selection present = Vectors.present(longs.nulls(), rows);
        return Vectors.isWithin(longs.values(), present, -FARTHEST, FARTHEST)
                ? new LocalMicros(longs, present, offset, size)
                : null;
    }

    /** How many whole units have passed since 1970, as a vector of the given kind. */
    public LongVector count(long unit, LongVector.Kind kind) {
        long[] values = moments.values();
        long[] counts = new long[size];
        int[] rows = present.rows();
        for (int i = 0; i < present.count(); i++) {
            counts[rows[i]] = Math.floorDiv(values[rows[i]] + offset, unit);
        }
        return new LongVector(kind, counts, moments.nulls());
    }

    /** Returns the number of whole units since 1970 modulo the period, such as the hour of the day for a period of 24. */
    public LongVector countWithin(long unit, long period) {
        LongVector counts = count(unit, LongVector.Kind.NUMBER);
        long[] values = counts.values();
        int[] rows = present.rows();
        for (int i = 0; i < present.count(); i++) {
            values[rows[i]] = Math.floorMod(values[rows[i]], period);
        }
        return counts;
    }

    /** What a function gives for each row's date. It is called about once for each different date. */
    public LongVector mapDates(ToLongFunction<LocalDate> function) {
        LongVector results = count(PER_DAY, LongVector.Kind.NUMBER);
        long[] values = results.values();
        int mask = Integer.highestOneBit(present.count() | 1) - 1;
        long[] days = new long[mask + 1];
        long[] known = new long[mask + 1];
        Arrays.fill(days, Long.MIN_VALUE);
        int[] rows = present.rows();
        for (int i = 0; i < present.count(); i++) {
            long day = values[rows[i]];
            int place = (int) day & mask;
            if (days[place] != day) {
                days[place] = day;
                known[place] = function.applyAsLong(LocalDate.ofEpochDay(day));
            }
            values[rows[i]] = known[place];
        }
        return results;
    }

    /** Converts numbers of units since 1970 in local time back to timestamps of this vector's kind. */
    public LongVector fromCounts(LongVector counts, long unit) {
        return scaled(counts.values(), unit, -offset);
    }

    /** @param micros the amount to add, whose absolute value is at most {@link #FARTHEST} */
    LongVector plus(long micros) {
        return scaled(moments.values(), 1, micros);
    }

    private LongVector scaled(long[] values, long factor, long added) {
        long[] results = new long[size];
        int[] rows = present.rows();
        for (int i = 0; i < present.count(); i++) {
            results[rows[i]] = values[rows[i]] * factor + added;
        }
        return new LongVector(moments.kind(), results, moments.nulls());
    }
}
