package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whole days in a time zone, with both ends included. Either end may be open. */
public record DateRange(Optional<LocalDate> from, Optional<LocalDate> to, ZoneId zone) {
    /** The text of the range with no ends. */
    public static final String ALL = "all";

    private static final Pattern LAST_DAYS = Pattern.compile("([1-9][0-9]{0,3})d");
    private static final Pattern ENDS =
            Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})?\\.\\.([0-9]{4}-[0-9]{2}-[0-9]{2})?");

    /**
     * Reads {@code all}, {@code 7d} for the seven days that end today, or {@code 2024-06-01..2024-06-30}.
     *
     * @throws UserException if the text is none of those, or the range ends before it starts
     */
    public static DateRange parse(String text, ZoneId zone, Instant now) {
        Matcher lastDays = LAST_DAYS.matcher(text);
        if (lastDays.matches()) {
            LocalDate today = LocalDate.ofInstant(now, zone);
            return new DateRange(
                    Optional.of(today.minusDays(Long.parseLong(lastDays.group(1)) - 1)), Optional.of(today), zone);
        }
        Matcher ends = ENDS.matcher(text.equals(ALL) ? ".." : text);
        if (!ends.matches()) {
            throw new UserException(
                    "A date range is all, a number of days such as 7d, or two dates as in 2024-06-01..2024-06-30.");
        }
        Optional<LocalDate> from = Optional.ofNullable(ends.group(1)).map(DateRange::date);
        Optional<LocalDate> to = Optional.ofNullable(ends.group(2)).map(DateRange::date);
        if (from.isPresent() && to.isPresent() && to.get().isBefore(from.get())) {
            throw new UserException("The date range ends before it starts.");
        }
        return new DateRange(from, to, zone);
    }

    private static LocalDate date(String text) {
        try {
            return LocalDate.parse(text);
        } catch (DateTimeParseException e) {
            throw new UserException("The date range has " + text + ", which is no day of the calendar.", e);
        }
    }

    boolean isAll() {
        return from.isEmpty() && to.isEmpty();
    }
}
