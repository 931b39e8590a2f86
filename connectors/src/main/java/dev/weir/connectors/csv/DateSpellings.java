package dev.weir.connectors.csv;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.values.convert.Moments;
import dev.weir.values.spelling.DateParts;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates, with or without a time of day, as files spell them. The result is a date or a timestamp. */
final class DateSpellings {
    private static final String TIME =
            "(?:,? +([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:\\.[0-9]{1,9})?))?(?:\\h?([AaPp])[Mm])?)?";
    private static final String ONE_SEPARATOR = "(?=[0-9]+(?:-[0-9]+-|/[0-9]+/|\\.[0-9]+\\.))";
    private static final Pattern VERSION = Pattern.compile("[0-9]{4}\\.([0-9]\\.[0-9]+|[0-9]+\\.[0-9])");
    private static final Pattern YEAR_FIRST =
            Pattern.compile(ONE_SEPARATOR + "([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})" + TIME);
    private static final Pattern YEAR_LAST =
            Pattern.compile(ONE_SEPARATOR + "([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})" + TIME);
    private static final Pattern DAY_THEN_NAME =
            Pattern.compile("([0-9]{1,2})\\.?[- /]([A-Za-z]{3,9})\\.?[- /]([0-9]{4})" + TIME);
    private static final Pattern NAME_THEN_DAY =
            Pattern.compile("([A-Za-z]{3,9})\\.? ([0-9]{1,2}),? ([0-9]{4})" + TIME);

    private DateSpellings() {}

    static @Nullable Object yearFirst(String text) {
        return read(YEAR_FIRST.matcher(text), 1, 2, 3);
    }

    static @Nullable Object dayFirst(String text) {
        return read(YEAR_LAST.matcher(text), 3, 2, 1);
    }

    static @Nullable Object monthFirst(String text) {
        return read(YEAR_LAST.matcher(text), 3, 1, 2);
    }

    /** Parses a date that has the month's English name, or returns null if the text is not one. */
    static @Nullable Object named(String text) {
        Object moment = read(DAY_THEN_NAME.matcher(text), 3, 2, 1);
        return moment != null ? moment : read(NAME_THEN_DAY.matcher(text), 3, 1, 2);
    }

    private static @Nullable Object read(Matcher matcher, int year, int month, int day) {
        if (!matcher.matches()) {
            return null;
        }
        LocalDate date = Moments.date(
                Integer.parseInt(matcher.group(year)),
                month(matcher.group(month)),
                Integer.parseInt(matcher.group(day)));
        if (date == null || matcher.group(4) == null) {
            return date;
        }
        int hour = Integer.parseInt(matcher.group(4));
        if (matcher.group(7) != null) {
            hour = DateParts.hourOfDay(hour, matcher.group(7).equalsIgnoreCase("p"));
        }
        byte[] clock = ((hour < 10 ? "0" : "") + hour + ":" + matcher.group(5) + ":"
                        + Objects.toString(matcher.group(6), "00"))
                .getBytes(US_ASCII);
        LocalTime time = Moments.time(clock, 0, clock.length);
        return time == null ? null : date.atTime(time);
    }

    private static int month(String text) {
        return Character.isDigit(text.charAt(0)) ? Integer.parseInt(text) : DateParts.month(text);
    }

    /**
     * Whether a cell that can be read as this date is likely to be one, where the user has not said so. With dots,
     * 2023.7.22 is a version and 10.01.4000 is an account.
     */
    static boolean isLikely(String text, Object moment) {
        return !(moment instanceof LocalDate date)
                || text.contains("/")
                || (DateParts.isLikely(date) && !VERSION.matcher(text).matches());
    }
}
