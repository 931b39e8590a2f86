package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import dev.weir.values.convert.Moments;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads cells by a {@code date-format}. The result is a date, a timestamp or, if the cell has an offset, an instant. */
public final class DateFormat {
    static final Pattern DAY_MONTH_YEAR = Pattern.compile("dd?'[-/.]MM?'[-/.]yyyy");
    static final Pattern MONTH_DAY_YEAR = Pattern.compile("MM?'[-/.]dd?'[-/.]yyyy");

    /** Matches runs of padding, and the no-break space that some systems put before AM. */
    private static final Pattern SPACES = Pattern.compile("\\h{2,}|[\\h&&[^ ]]");

    private static final Pattern NUMBER = Pattern.compile("[ydDHhkKmsS]+|MM?");
    private static final Pattern UTC = Pattern.compile("' ?(Z|UTC|GMT)");
    private static final ZonedDateTime TRIAL = ZonedDateTime.of(2024, 11, 22, 13, 44, 0, 0, ZoneOffset.UTC);

    private final List<String> parts;
    private final DateTimeFormatter formatter;

    private DateFormat(List<String> parts) {
        this.parts = parts;
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (int i = 0; i < parts.size(); i++) {
            // In GMT+02:00 the letters only introduce the offset.
            if (UTC.matcher(parts.get(i)).matches()
                    && !DateFormatSyntax.letters(parts).matches(".*[XxZzVO].*")) {
                appendUtc(builder, parts.get(i));
            } else {
                append(builder, parts.get(i), !isNumber(i - 1) && !isNumber(i + 1));
            }
        }
        this.formatter = builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }

    /**
     * Validates a format and returns it unchanged.
     *
     * @throws UserException if it is not a usable date pattern
     */
    public static String checked(String format) {
        try {
            DateFormat compiled = of(format);
            if (compiled.read(compiled.formatter.format(TRIAL)) != null) {
                return format;
            }
        } catch (IllegalArgumentException | IllegalStateException | DateTimeException e) {
            throw unusable(format);
        }
        throw unusable(format);
    }

    private static UserException unusable(String format) {
        return new UserException("cannot read dates by \"" + format
                + "\". Write a pattern with a whole date and, if any, a whole time, such as dd/MM/yyyy HH:mm:ss.");
    }

    /** Compiles a format that has been {@link #checked}. */
    static DateFormat of(String format) {
        return new DateFormat(
                DateFormatSyntax.parts(SPACES.matcher(format.strip()).replaceAll(" ")));
    }

    private boolean isNumber(int index) {
        return index >= 0
                && index < parts.size()
                && NUMBER.matcher(parts.get(index)).matches();
    }

    /** @param alone whether no other number touches this part, so that it may lack its leading zero */
    private static void append(DateTimeFormatterBuilder builder, String part, boolean alone) {
        switch (part.charAt(0)) {
            case '\'' -> builder.appendLiteral(part.substring(1));
            case '[' -> builder.optionalStart();
            case ']' -> builder.optionalEnd();
            case 'y' -> {
                if (part.length() == 2) {
                    builder.appendValueReduced(ChronoField.YEAR, 2, 2, Moments.FIRST_TWO_DIGIT_YEAR);
                } else {
                    builder.appendValue(ChronoField.YEAR, 4);
                }
            }
            case 'M' -> {
                if (part.length() > 2) {
                    appendName(builder, ChronoField.MONTH_OF_YEAR);
                } else {
                    builder.appendValue(
                            ChronoField.MONTH_OF_YEAR, alone ? 1 : part.length(), 2, SignStyle.NOT_NEGATIVE);
                }
            }
            case 'E' -> appendName(builder, ChronoField.DAY_OF_WEEK);
            case 'd', 'H', 'h', 'k', 'K', 'm', 's' -> builder.appendPattern(alone ? part.substring(0, 1) : part);
            case 'S' ->
                builder.appendFraction(
                        ChronoField.NANO_OF_SECOND, alone ? 1 : part.length(), alone ? 9 : part.length(), false);
            case 'X', 'x', 'Z' -> appendOffset(builder);
            // Accept zone ids and offsets, but not short zone names: IST and CST each stand for several zones.
            case 'z', 'V' -> builder.appendZoneOrOffsetId();
            default -> builder.appendPattern(part);
        }
    }

    /** Appends a literal Z, UTC or GMT. Although the format treats it as plain text, it still means that the time is in UTC. */
    private static void appendUtc(DateTimeFormatterBuilder builder, String part) {
        builder.appendLiteral(part.substring(1)).parseDefaulting(ChronoField.OFFSET_SECONDS, 0);
    }

    /** Appends a field that accepts the full or the short name of a month or a weekday. */
    private static void appendName(DateTimeFormatterBuilder builder, ChronoField field) {
        builder.parseLenient().appendText(field, TextStyle.SHORT).parseStrict();
    }

    /** Appends an offset that accepts Z, +02, +0200 and +02:00 alike. */
    private static void appendOffset(DateTimeFormatterBuilder builder) {
        builder.parseLenient().appendOffset("+HH", "Z").parseStrict();
    }

    /** Whether the format begins with a date in the given order, such as {@link #DAY_MONTH_YEAR}. */
    boolean startsWith(Pattern order) {
        return order.matcher(String.join("", parts)).lookingAt();
    }

    /** Whether the format has a day, a month and a year, two separators, and nothing else. */
    boolean isOnlyADate() {
        return parts.size() == 5;
    }

    /** The cell's value, or null if it does not fit. */
    @Nullable
    Object read(String text) {
        try {
            TemporalAccessor parsed = formatter.parse(SPACES.matcher(text).replaceAll(" "));
            LocalDate date = LocalDate.from(parsed);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            if (time == null) {
                return Moments.hasPartOfATime(parsed) ? null : date;
            }
            ZoneOffset offset = parsed.query(TemporalQueries.offset());
            ZoneId zone = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
            return zone == null
                    ? date.atTime(time)
                    : date.atTime(time).atZone(zone).toInstant();
        } catch (DateTimeException e) {
            return null;
        }
    }
}
