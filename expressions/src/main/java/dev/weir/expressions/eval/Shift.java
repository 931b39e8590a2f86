package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Values;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date, a time or a timestamp plus an interval. Months and days follow the zone's calendar; the rest is elapsed time. Any further operands are whole numbers that the interval is multiplied by. */
public record Shift(Type type, long months, long days, Duration time, ZoneId zone) implements Operation {
    private static final Pattern PART = Pattern.compile("\\G\\s*([+-]?[0-9]{1,12})\\s*([a-z]+?)s?\\b\\s*");

    /** Reads an interval such as {@code 1 day 30 minutes}, to be added (sign 1) or taken away (sign -1). */
    public static Optional<Shift> of(Type operand, String interval, int sign, ZoneId zone) {
        long months = 0;
        long days = 0;
        Duration time = Duration.ZERO;
        int end = -1;
        for (Matcher part = PART.matcher(interval.toLowerCase(Locale.ROOT)); part.find(); end = part.end()) {
            long amount = sign * Long.parseLong(part.group(1));
            switch (part.group(2)) {
                case "year" -> months += 12 * amount;
                case "quarter" -> months += 3 * amount;
                case "month", "mon" -> months += amount;
                case "week" -> days += 7 * amount;
                case "day" -> days += amount;
                case "hour" -> time = time.plusHours(amount);
                case "minute", "min" -> time = time.plusMinutes(amount);
                case "second", "sec" -> time = time.plusSeconds(amount);
                case "millisecond" -> time = time.plusMillis(amount);
                case "microsecond" -> time = time.plus(amount, ChronoUnit.MICROS);
                default -> {
                    return Optional.empty();
                }
            }
        }
        Type type = operand.is(Type.Kind.DATE) ? Type.TIMESTAMP : operand;
        return end == interval.length() ? Optional.of(new Shift(type, months, days, time, zone)) : Optional.empty();
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
        Object value = arguments[0];
        try {
            Shift whole = this;
            for (int i = 1; i < arguments.length; i++) {
                if (!(arguments[i] instanceof Long times)) {
                    return null;
                }
                whole = new Shift(
                        type,
                        Math.multiplyExact(whole.months, times),
                        Math.multiplyExact(whole.days, times),
                        whole.time.multipliedBy(times),
                        zone);
            }
            return whole.addTo(value);
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadRecordException(
                    "overflow", "the interval takes " + Values.describe(value) + " past the calendar's end");
        }
    }

    @Override
    public @Nullable Vector applyToAll(Vector[] arguments, Selection rows, int size) {
        Duration farthest = Duration.of(LocalMicros.FARTHEST / 2, ChronoUnit.MICROS);
        if (arguments.length > 1
                || months != 0
                || Math.abs(days) > farthest.toDays()
                || time.abs().compareTo(farthest) > 0) {
            return null;
        }
        LocalMicros moments = LocalMicros.of(arguments[0], zone, rows, size);
        Duration whole = time.plusDays(days);
        return moments == null
                ? null
                : moments.plus(whole.toSeconds() * LongVector.MICROS + whole.toNanosPart() / 1000);
    }

    private @Nullable Object addTo(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.atZone(zone)
                    .plusMonths(months)
                    .plusDays(days)
                    .plus(time)
                    .toInstant();
        } else if (value instanceof LocalTime clock) {
            return clock.plus(time);
        }
        return value == null
                ? null
                : Moments.local(value, zone).plusMonths(months).plusDays(days).plus(time);
    }
}
