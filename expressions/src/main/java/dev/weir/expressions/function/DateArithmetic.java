package dev.weir.expressions.function;

import dev.weir.expressions.eval.ArithmeticLoops;
import dev.weir.expressions.eval.LocalMicros;
import dev.weir.expressions.eval.Vectors;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Vectorised date and time functions, for the cases that are plain arithmetic on longs. Each method returns null for any other case. */
final class DateArithmetic {
    private static final Map<String, Long> MICROS =
            Map.of("second", 1_000_000L, "minute", 60_000_000L, "hour", 3_600_000_000L, "day", LocalMicros.PER_DAY);
    private static final Set<String> CALENDAR_UNITS = Set.of("year", "quarter", "month", "week");
    private static final Set<String> OTHER_PARTS_OF_A_DATE = Set.of("isoyear", "day", "dow", "isodow", "doy");

    private DateArithmetic() {}

    /** {@code date_diff}. */
    static @Nullable Vector difference(String unit, Vector earlier, Vector later, Selection rows, int size) {
        if (!(Vectors.flat(earlier, rows, size) instanceof LongVector from
                && Vectors.flat(later, rows, size) instanceof LongVector to
                && from.kind() == to.kind())) {
            return null;
        }
        // In a zone, not every day has 24 hours.
        Long divisor = switch (from.kind()) {
            case DATE -> unit.equals("day") ? Long.valueOf(1) : null;
            case TIMESTAMP -> MICROS.get(unit);
            case TIMESTAMPTZ -> unit.equals("day") ? null : MICROS.get(unit);
            default -> null;
        };
        if (divisor == null
                || !(ArithmeticLoops.apply('-', asNumbers(to), asNumbers(from), rows, size)
                        instanceof LongVector elapsed)) {
            return null;
        } else if (divisor == 1) {
            return elapsed;
        }
        long[] units = new long[size];
        for (int i = 0; i < rows.count(); i++) {
            units[rows.rows()[i]] = elapsed.values()[rows.rows()[i]] / divisor;
        }
        return new LongVector(LongVector.Kind.NUMBER, units, elapsed.nulls());
    }

    /**
     * {@code date_part}.
     *
     * @param ofDate gives the part of a date
     */
    static @Nullable Vector part(String part, LocalMicros moments, ToLongFunction<LocalDate> ofDate) {
        if (part.equals("hour") || part.equals("minute")) {
            return moments.countWithin(Objects.requireNonNull(MICROS.get(part)), part.equals("hour") ? 24 : 60);
        }
        return CALENDAR_UNITS.contains(part) || OTHER_PARTS_OF_A_DATE.contains(part) ? moments.mapDates(ofDate) : null;
    }

    /**
     * {@code date_trunc}.
     *
     * @param firstDay gives the day, counted from 1970, on which the unit that holds a date starts
     */
    static @Nullable Vector truncate(String unit, LocalMicros moments, ToLongFunction<LocalDate> firstDay) {
        Long micros = MICROS.get(unit);
        if (micros != null) {
            return moments.fromCounts(moments.count(micros, LongVector.Kind.NUMBER), micros);
        }
        return CALENDAR_UNITS.contains(unit)
                ? moments.fromCounts(moments.mapDates(firstDay), LocalMicros.PER_DAY)
                : null;
    }

    /** {@code add_days}. */
    static @Nullable Vector addDays(Vector dates, Vector days, Selection rows, int size) {
        return Vectors.flat(dates, rows, size) instanceof LongVector start
                        && start.kind() == LongVector.Kind.DATE
                        && ArithmeticLoops.apply('+', asNumbers(start), days, rows, size) instanceof LongVector sums
                        && sums.scale() == 0
                        && Vectors.isWithin(sums.values(), rows, LocalDate.MIN.toEpochDay(), LocalDate.MAX.toEpochDay())
                ? new LongVector(LongVector.Kind.DATE, sums.values(), sums.nulls())
                : null;
    }

    private static LongVector asNumbers(LongVector moments) {
        return new LongVector(LongVector.Kind.NUMBER, moments.values(), moments.nulls());
    }
}
