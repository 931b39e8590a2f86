package dev.weir.connectors.typed;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Objects;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The calendars that a Parquet or Avro file's writer used. Both formats specify the proleptic Gregorian calendar. Spark and Hive may count
 * as {@code java.sql} does, in the Julian calendar before 1582, and say so in the file's metadata. Without conversion, their 0001-01-01
 * would be read as 0000-12-30.
 *
 * @param zone the time zone in which the writer converted timestamps between the calendars
 * @param utcInt96 whether the writer is known to store an instant as INT96, where others store a local time
 */
public record Calendars(
        boolean julianDates, boolean julianInstants, boolean julianInt96, ZoneId zone, boolean utcInt96) {
    public static final Calendars PROLEPTIC = new Calendars(false, false, false, ZoneOffset.UTC, false);

    private static final String SPARK = "org.apache.spark.";
    private static final Pattern BEFORE_3_0 = Pattern.compile("[12]\\..*");
    private static final Pattern BEFORE_3_1 = Pattern.compile("([12]|3\\.0)\\..*");
    private static final Pattern FROM_4 = Pattern.compile("([4-9]|\\d\\d)\\..*");

    /** From this day on, the two calendars agree. */
    public static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);

    /** Before this, {@code java.sql} also gives a zone its standard offset in place of its local mean time. */
    public static final Instant FIRST_COMMON_INSTANT = Instant.parse("1900-01-01T00:00:00Z");

    /** @param metadata looks up a key in the file's metadata, and returns null if it is absent */
    public static Calendars of(Function<String, @Nullable String> metadata) {
        // Spark has recorded its version since 2.4, and has always recorded its schema in a Parquet file.
        if (metadata.apply(SPARK + "version") != null || metadata.apply(SPARK + "sql.parquet.row.metadata") != null) {
            return spark(metadata);
        }
        return metadata.apply("writer.time.zone") != null ? hive(metadata) : PROLEPTIC;
    }

    private static Calendars spark(Function<String, @Nullable String> metadata) {
        String version = Objects.requireNonNullElse(metadata.apply(SPARK + "version"), "2.3");
        boolean julian = BEFORE_3_0.matcher(version).matches() || metadata.apply(SPARK + "legacyDateTime") != null;
        boolean julianInt96 = BEFORE_3_1.matcher(version).matches() || metadata.apply(SPARK + "legacyINT96") != null;
        ZoneId zone =
                ZoneId.of(Objects.requireNonNullElse(metadata.apply(SPARK + "timeZone"), "UTC"), ZoneId.SHORT_IDS);
        return new Calendars(julian, julian, julianInt96, zone, true);
    }

    /** Reads Hive's metadata, which has one key for all of Avro's values and one for Parquet's dates. Hive converts calendars in UTC. */
    private static Calendars hive(Function<String, @Nullable String> metadata) {
        boolean julianAvro = "false".equals(metadata.apply("writer.proleptic"));
        boolean julianDates = julianAvro || "false".equals(metadata.apply("writer.date.proleptic"));
        boolean julianInt96 = FROM_4.matcher(String.valueOf(metadata.apply("writer.model.name")))
                .matches();
        return new Calendars(julianDates, julianAvro, julianInt96, ZoneOffset.UTC, true);
    }

    /**
     * Converts a stored date, correcting it if it was written in the Julian calendar.
     *
     * @param days the stored number of days since 1970
     */
    public LocalDate date(long days) {
        LocalDate stored = LocalDate.ofEpochDay(days);
        return julianDates && stored.isBefore(FIRST_GREGORIAN_DAY)
                ? day(julian(stored.atStartOfDay().toInstant(ZoneOffset.UTC), ZoneOffset.UTC))
                : stored;
    }

    /**
     * Converts a stored timestamp as {@link Stored#moment} does, and corrects an instant that was written in the Julian calendar. Neither
     * Spark nor Hive converts a timestamp with no zone.
     *
     * @param count the stored time since 1970, in units of 10<sup>-digits</sup> seconds
     */
    public Object moment(long count, int digits, boolean zoned) {
        Object stored = Stored.moment(count, digits, zoned);
        return julianInstants && stored instanceof Instant instant ? meant(instant) : stored;
    }

    /** Converts a stored INT96 value to an instant if {@link #utcInt96} is set, and otherwise to a local timestamp. */
    public Object int96(Instant stored) {
        Instant meant = julianInt96 ? meant(stored) : stored;
        return utcInt96 ? meant : meant.atOffset(ZoneOffset.UTC).toLocalDateTime();
    }

    private Instant meant(Instant stored) {
        if (!stored.isBefore(FIRST_COMMON_INSTANT)) {
            return stored;
        }
        Calendar shown = julian(stored, zone);
        return day(shown)
                .atTime(LocalTime.of(
                        shown.get(Calendar.HOUR_OF_DAY),
                        shown.get(Calendar.MINUTE),
                        shown.get(Calendar.SECOND),
                        stored.get(ChronoField.NANO_OF_SECOND)))
                .atZone(zone)
                .toInstant();
    }

    private static Calendar julian(Instant instant, ZoneId zone) {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.setTimeInMillis(instant.toEpochMilli());
        return calendar;
    }

    /** Returns the calendar's year, month and day as a date. A leap day that only the Julian calendar has becomes 1 March, as in Spark. */
    private static LocalDate day(Calendar shown) {
        int year = shown.get(Calendar.YEAR);
        return LocalDate.of(
                        shown.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        shown.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(shown.get(Calendar.DAY_OF_MONTH) - 1L);
    }
}
