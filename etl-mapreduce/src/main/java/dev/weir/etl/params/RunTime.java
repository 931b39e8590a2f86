package dev.weir.etl.params;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The run's logical date or time as a reference asks for it: {@code run:date}, {@code run:date - 1} or {@code run:time - 2 hours:HH}. */
final class RunTime {
    private static final Pattern FORM = Pattern.compile(
            "(?s)run:(date|time) *(?:([+-]) *([0-9]{1,6}) *(?:(year|month|week|day|hour|minute)s?)?)? *(?::(.+))?");

    private RunTime() {}

    /** Evaluates a reference. The result is a date or an instant, or text if the reference has a format pattern. */
    static Object of(String name, Instant at, ZoneId zone) {
        Matcher form = FORM.matcher(name);
        if (!form.matches()) {
            throw new UserException("a run has ${run:date} and ${run:time}, and no ${" + name
                    + "}. Either can be moved and formatted, as in ${run:date - 1:yyyy/MM/dd}.");
        }
        boolean isDate = form.group(1).equals("date");
        try {
            Temporal value = isDate ? LocalDate.ofInstant(at, zone) : at.atZone(zone);
            if (form.group(2) != null) {
                if (!isDate && form.group(4) == null) {
                    throw new UserException("${" + name + "} needs a unit, as in ${run:time - 1 hour}.");
                }
                value = value.plus(
                        Long.parseLong(form.group(2) + form.group(3)),
                        ChronoUnit.valueOf(
                                requireNonNullElse(form.group(4), "day").toUpperCase(Locale.ROOT) + "S"));
            }
            return form.group(5) != null
                    ? Text.lenient(formatter(name, form.group(5)).format(value))
                    : isDate ? value : Instant.from(value);
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new UserException(
                    "${" + name + "} cannot be worked out: " + e.getMessage() + "."
                            + (isDate ? " For hours and minutes use run:time. The month is MM." : ""),
                    e);
        }
    }

    /**
     * Builds the formatter, and refuses patterns with a likely slip, such as {@code YYYY} for {@code yyyy}, which is right on most days but
     * not all.
     */
    private static DateTimeFormatter formatter(String name, String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        String slip = letters.contains("Y") && !letters.contains("w")
                ? "Y is the year of the week. Write yyyy"
                : letters.contains("D") && letters.contains("M")
                        ? "D is the day of the year. Write dd"
                        : letters.contains("h") && !letters.contains("a")
                                ? "h is the hour from 1 to 12. Write HH"
                                : letters.contains("m") && letters.contains("d") && !letters.matches("(?s).*[MHh].*")
                                        ? "m is the minute. Write MM"
                                        : "";
        if (!slip.isEmpty()) {
            throw new UserException("in ${" + name + "}, " + slip + ".");
        }
        // This locale's weeks are those of ISO 8601.
        return DateTimeFormatter.ofPattern(pattern, Locale.forLanguageTag("en-u-fw-mon-rg-gbzzzz"));
    }
}
