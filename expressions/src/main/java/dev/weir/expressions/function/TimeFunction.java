package dev.weir.expressions.function;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.LocalMicros;
import dev.weir.expressions.eval.Node;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.Moments;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions of dates and times. A {@code timestamptz} is read on the clocks of the pipeline's zone. */
public enum TimeFunction implements ScalarFunction {
    DATE_PART(
            "text, clock",
            Type.LONG,
            "`extract(part from x)`: `year`, `isoyear`, `quarter`, `month`, `week`, `day`, `dow` (Sunday is 0), `isodow`, `doy`, `hour`, `minute`, and with their fractions `second` and `epoch`."),
    DATE_TRUNC(
            "text, moment",
            Type.ANY,
            "The start of its `year`, `quarter`, `month`, `week`, `day`, `hour`, `minute` or `second`, in the same type."),
    DATE_DIFF(
            "text, moment, moment",
            Type.LONG,
            "How many whole units, as for `date_trunc`, pass from the first moment to the second."),
    MAKE_DATE("integer, integer, integer", Type.DATE, "From a year, a month and a day."),
    TO_CHAR(
            "clock, text",
            Type.STRING,
            "As text, by a pattern of `YYYY YY MM Month Mon DD DDD Day Dy HH24 HH12 MI SS MS US AM IYYY IW Q TZH TZHTZM TZH:TZM OF`; other letters take double quotes. `MON` and `mon` give a name in that letter case. A pattern in Java's or strftime's spelling is refused."),
    TO_DATE("text, text", Type.DATE, "Reads text by such a pattern."),
    TO_TIMESTAMP(
            "any, text?",
            Type.ANY,
            "Seconds since 1970, up to the year 9999, as a `timestamptz`, or text read by a pattern as a `timestamp`; as a `timestamptz` if the pattern has an offset."),
    TIMEZONE("text, moment", Type.ANY, "`x at time zone z`: a `timestamptz` on that zone's clocks, or the reverse."),
    ADD_DAYS("moment, integer", Type.DATE, "The date so many days on. Also `date + n`.");

    private static final List<String> UNITS =
            List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");

    private static final BigDecimal LAST_SECOND =
            BigDecimal.valueOf(Instant.parse("9999-12-31T23:59:59Z").getEpochSecond());

    private final Signature signature;

    TimeFunction(String parameters, Type result, String doc) {
        signature = new Signature(parameters, result, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    @Override
    public Type type(List<Type> arguments) {
        return switch (this) {
            case DATE_PART -> Type.DECIMAL;
            case DATE_TRUNC -> arguments.get(1);
            case TO_TIMESTAMP -> arguments.size() == 1 ? Type.TIMESTAMPTZ : Type.ANY;
            case TIMEZONE ->
                !arguments.get(1).isMoment()
                        ? arguments.get(1)
                        : arguments.get(1).is(Type.Kind.TIMESTAMPTZ) ? Type.TIMESTAMP : Type.TIMESTAMPTZ;
            default -> signature.result();
        };
    }

    /** The result's type where a constant argument settles it, which the arguments' types alone cannot. */
    public Optional<Type> type(int position, Object constant) {
        if (this == DATE_PART && position == 0 && !Set.of("second", "epoch").contains(unit(constant.toString()))) {
            return Optional.of(Type.INT);
        }
        return this == TO_TIMESTAMP && position == 1
                ? Optional.of(TimePatterns.hasOffset(constant.toString()) ? Type.TIMESTAMPTZ : Type.TIMESTAMP)
                : Optional.empty();
    }

    /**
     * Only {@code date_part} with a constant unit cannot fail: the unit was checked during planning, and every date and timestamp has every
     * part.
     */
    @Override
    public boolean canFail(List<Node> operands) {
        return !(this == DATE_PART
                && operands.get(0) instanceof Node.Constant
                && operands.get(1).type().isMoment());
    }

    @Override
    public void check(int position, Object constant) {
        String text = constant.toString();
        if (position == 0 && this == DATE_PART) {
            part(unit(text), LocalDateTime.MIN, ZoneOffset.UTC);
        } else if (position == 0 && (this == DATE_TRUNC || this == DATE_DIFF)) {
            truncate(unit(text), LocalDate.EPOCH.atStartOfDay());
        } else if (position == 0 && this == TIMEZONE) {
            zone(text);
        } else if (position == 1 && (this == TO_CHAR || this == TO_DATE || this == TO_TIMESTAMP)) {
            TimePatterns.compile(text, this != TO_CHAR);
        }
    }

    @Override
    public Object apply(Arguments given) {
        ZoneId zone = given.zone();
        return switch (this) {
            case DATE_PART -> part(unit(given), given.value(1), zone);
            case DATE_TRUNC -> truncate(unit(given), given.value(1), zone);
            case DATE_DIFF -> difference(unit(given), given.value(1), given.value(2), zone);
            case MAKE_DATE -> LocalDate.of(Math.toIntExact(given.integer(0)), given.small(1, 0), given.small(2, 0));
            case TO_CHAR ->
                Text.of(pattern(given, false)
                        .format(
                                given.value(0) instanceof LocalTime time
                                        ? time
                                        : given.value(0) instanceof Instant instant
                                                ? instant.atZone(zone)
                                                : Moments.local(given.value(0), zone)));
            case TO_DATE -> pattern(given, true).parse(given.string(0), LocalDate::from);
            case TO_TIMESTAMP -> given.count() == 1 ? fromEpoch(given.value(0)) : parseTimestamp(given);
            case TIMEZONE ->
                given.value(1) instanceof Instant instant
                        ? Moments.local(instant, namedZone(given))
                        : Moments.instant(given.value(1), namedZone(given));
            case ADD_DAYS -> Moments.local(given.value(0), zone).toLocalDate().plusDays(given.integer(1));
        };
    }

    @Override
    public @Nullable Vector applyToAll(Vector[] arguments, ZoneId zone, Selection rows, int size) {
        if (this == ADD_DAYS) {
            return DateArithmetic.addDays(arguments[0], arguments[1], rows, size);
        }
        if (!(arguments[0] instanceof ConstantVector && arguments[0].content(0) instanceof Text given)) {
            return null;
        }
        String unit = unit(given.toString());
        if (this == DATE_DIFF) {
            return DateArithmetic.difference(unit, arguments[1], arguments[2], rows, size);
        }
        LocalMicros moments =
                this == DATE_PART || this == DATE_TRUNC ? LocalMicros.of(arguments[1], zone, rows, size) : null;
        if (moments == null) {
            return null;
        }
        return this == DATE_PART
                ? DateArithmetic.part(
                        unit, moments, date -> part(unit, date, zone).longValue())
                : DateArithmetic.truncate(
                        unit,
                        moments,
                        date -> truncate(unit, date.atStartOfDay())
                                .toLocalDate()
                                .toEpochDay());
    }

    private static ZoneId namedZone(Arguments given) {
        return given.cached(given.text(0), ZoneId.class, name -> zone(name.toString()));
    }

    private static String unit(Arguments given) {
        return given.cached(given.text(0), String.class, text -> unit(text.toString()));
    }

    private static String unit(String text) {
        String unit = text.toLowerCase(Locale.ROOT);
        return unit.endsWith("s") ? unit.substring(0, unit.length() - 1) : unit;
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("\"" + name + "\" is no time zone; write one such as Europe/Paris", e);
        }
    }

    private static DateTimeFormatter pattern(Arguments given, boolean reading) {
        return given.cached(
                given.text(1), DateTimeFormatter.class, text -> TimePatterns.compile(text.toString(), reading));
    }

    private static Number part(String part, Object value, ZoneId zone) {
        TemporalAccessor clock = value instanceof LocalTime time ? time : Moments.local(value, zone);
        return switch (part) {
            case "year" -> clock.getLong(ChronoField.YEAR);
            case "isoyear" -> clock.getLong(IsoFields.WEEK_BASED_YEAR);
            case "quarter" -> clock.getLong(IsoFields.QUARTER_OF_YEAR);
            case "month" -> clock.getLong(ChronoField.MONTH_OF_YEAR);
            case "week" -> clock.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "day" -> clock.getLong(ChronoField.DAY_OF_MONTH);
            case "dow" -> clock.getLong(ChronoField.DAY_OF_WEEK) % 7;
            case "isodow" -> clock.getLong(ChronoField.DAY_OF_WEEK);
            case "doy" -> clock.getLong(ChronoField.DAY_OF_YEAR);
            case "hour" -> clock.getLong(ChronoField.HOUR_OF_DAY);
            case "minute" -> clock.getLong(ChronoField.MINUTE_OF_HOUR);
            case "second" -> seconds(clock.getLong(ChronoField.SECOND_OF_MINUTE), clock);
            case "epoch" ->
                seconds(
                        value instanceof LocalTime time
                                ? time.toSecondOfDay()
                                : Moments.instant(value, ZoneOffset.UTC).getEpochSecond(),
                        clock);
            default -> throw new IllegalArgumentException("\"" + part + "\" is no part of a date or a time");
        };
    }

    private static Number seconds(long whole, TemporalAccessor clock) {
        long nanos = clock.getLong(ChronoField.NANO_OF_SECOND);
        return nanos == 0
                ? (Number) whole
                : BigDecimal.valueOf(whole).add(BigDecimal.valueOf(nanos, 9).stripTrailingZeros());
    }

    private static Object truncate(String unit, Object moment, ZoneId zone) {
        LocalDateTime start = truncate(unit, Moments.local(moment, zone));
        if (moment instanceof Instant instant) {
            // In the hour that is repeated when the clocks go back, keep the instant's original offset.
            return ZonedDateTime.ofLocal(start, zone, zone.getRules().getOffset(instant))
                    .toInstant();
        }
        return moment instanceof LocalDate ? start.toLocalDate() : start;
    }

    private static LocalDateTime truncate(String unit, LocalDateTime local) {
        LocalDateTime day = local.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case "year" -> day.withDayOfYear(1);
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> day.withDayOfMonth(1);
            case "week" -> day.with(ChronoField.DAY_OF_WEEK, 1);
            default -> local.truncatedTo(chronoUnit(unit));
        };
    }

    private static ChronoUnit chronoUnit(String unit) {
        return switch (unit) {
            case "year" -> ChronoUnit.YEARS;
            case "month" -> ChronoUnit.MONTHS;
            case "week" -> ChronoUnit.WEEKS;
            case "day" -> ChronoUnit.DAYS;
            case "hour" -> ChronoUnit.HOURS;
            case "minute" -> ChronoUnit.MINUTES;
            case "second" -> ChronoUnit.SECONDS;
            default -> throw new IllegalArgumentException("\"" + unit + "\" is not one of " + String.join(", ", UNITS));
        };
    }

    private static long difference(String unit, Object from, Object to, ZoneId zone) {
        if (unit.equals("quarter")) {
            return difference("month", from, to, zone) / 3;
        }
        ZoneId clocks = from instanceof Instant || to instanceof Instant ? zone : ZoneOffset.UTC;
        return chronoUnit(unit)
                .between(
                        Moments.instant(from, clocks).atZone(clocks),
                        Moments.instant(to, clocks).atZone(clocks));
    }

    private static Instant fromEpoch(Object seconds) {
        if (!(seconds instanceof Number number)) {
            throw new IllegalArgumentException("it needs a number of seconds, or a text and its pattern");
        }
        BigDecimal[] parts =
                Numbers.toDecimal(number).setScale(9, RoundingMode.HALF_UP).divideAndRemainder(BigDecimal.ONE);
        if (parts[0].compareTo(LAST_SECOND) > 0) {
            throw new IllegalArgumentException(
                    "that many seconds is past the year 9999. If they are milliseconds, divide them by 1000");
        }
        // Convert through an offset, so that an instant outside the calendar's range is rejected here.
        return Instant.ofEpochSecond(
                        parts[0].longValueExact(), parts[1].movePointRight(9).longValue())
                .atOffset(ZoneOffset.UTC)
                .toInstant();
    }

    private static Object parseTimestamp(Arguments given) {
        TemporalAccessor parsed =
                pattern(given, true).parse(TextWriter.toText(given.value(0)).toString());
        if (parsed.query(TemporalQueries.localTime()) == null && Moments.hasPartOfATime(parsed)) {
            throw new IllegalArgumentException(
                    "the pattern gives only part of a time. HH12 needs AM beside it; for a 24-hour clock write HH24");
        }
        LocalDateTime local = LocalDate.from(parsed)
                .atTime(Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        return offset == null ? local : local.toInstant(offset);
    }
}
