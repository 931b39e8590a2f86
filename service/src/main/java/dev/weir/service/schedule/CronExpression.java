package dev.weir.service.schedule;

import dev.weir.api.UserException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The five fields of a cron expression, by the rules of Vixie cron, in a local time that has no daylight saving changes. */
final class CronExpression {
    /** The rarest day that an expression can name, 29 February on one weekday, comes within 40 years. */
    private static final int YEARS_SEARCHED = 41;

    private static final int SUNDAY = 7;

    private static final Map<String, String> NICKNAMES = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet days;
    private final BitSet months;
    private final BitSet weekdays;

    /** A date must match both its day and its weekday if either field starts with a star. Otherwise one match is enough. */
    private final boolean needsBothDays;

    /** @throws UserException if the text is not a valid cron expression */
    CronExpression(String expression) {
        String text = expression.strip().toLowerCase(Locale.ROOT);
        String[] fields = NICKNAMES.getOrDefault(text, text).split("\\s+", -1);
        try {
            if (fields.length != Field.values().length) {
                throw new IllegalArgumentException("it needs five fields, and has " + fields.length);
            }
            minutes = Field.MINUTE.parse(fields[0]);
            hours = Field.HOUR.parse(fields[1]);
            days = Field.DAY.parse(fields[2]);
            months = Field.MONTH.parse(fields[3]);
            weekdays = Field.WEEKDAY.parse(fields[4]);
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    "\"" + expression + "\" is not a cron expression of minute, hour, day, month and weekday: "
                            + e.getMessage() + ".",
                    e);
        }
        if (weekdays.get(0)) {
            weekdays.set(SUNDAY);
        }
        needsBothDays = fields[2].startsWith("*") || fields[4].startsWith("*");
    }

    boolean firesInEveryHour() {
        return hours.cardinality() == 24;
    }

    /** Returns the first time after the given one that the expression matches, or empty if there is none. */
    Optional<LocalDateTime> after(LocalDateTime time) {
        LocalDateTime next = time.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        while (next.getYear() <= time.getYear() + YEARS_SEARCHED) {
            if (!firesOn(next.toLocalDate())) {
                next = next.truncatedTo(ChronoUnit.DAYS).plusDays(1);
            } else if (!hours.get(next.getHour()) || minutes.nextSetBit(next.getMinute()) < 0) {
                next = next.truncatedTo(ChronoUnit.HOURS).plusHours(1);
            } else {
                return Optional.of(next.withMinute(minutes.nextSetBit(next.getMinute())));
            }
        }
        return Optional.empty();
    }

    private boolean firesOn(LocalDate date) {
        boolean day = days.get(date.getDayOfMonth());
        boolean weekday = weekdays.get(date.getDayOfWeek().getValue());
        return months.get(date.getMonthValue()) && (needsBothDays ? day && weekday : day || weekday);
    }

    private enum Field {
        MINUTE(0, 59, ""),
        HOUR(0, 23, ""),
        DAY(1, 31, ""),
        MONTH(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
        WEEKDAY(0, SUNDAY, "sun mon tue wed thu fri sat");

        /** A star, a value or a range, and then perhaps a step. A step alone stands for a star with that step. */
        private static final Pattern ITEM = Pattern.compile("(?:\\*|(?=/)|(\\w+)(?:-(\\w+))?)(?:/([0-9]{1,9}))?");

        private final int lowest;
        private final int highest;

        /** The names of the values, from the lowest on. */
        private final String names;

        Field(int lowest, int highest, String names) {
            this.lowest = lowest;
            this.highest = highest;
            this.names = names;
        }

        BitSet parse(String list) {
            BitSet values = new BitSet();
            for (String text : list.split(",", -1)) {
                Matcher item = ITEM.matcher(text);
                if (!item.matches()) {
                    throw mistake(text, "is not a value, a range or a star, with or without a step");
                }
                int step = item.group(3) == null ? 1 : Integer.parseInt(item.group(3));
                int first = item.group(1) == null ? lowest : value(item.group(1));
                int last = item.group(2) != null
                        ? value(item.group(2))
                        : item.group(1) == null || item.group(3) != null ? highest : first;
                // Sunday is both 0 and 7, so that it can start a range or end one.
                if (this == WEEKDAY && last == 0 && first > 0) {
                    last = SUNDAY;
                }
                if (first > last) {
                    throw mistake(text, "runs backwards. Write it as two ranges with a comma between them");
                } else if (step < 1 || step > highest + 1) {
                    // Vixie cron takes a larger step as the first value alone, which is never what was meant.
                    throw mistake(text, "needs a step from 1 to " + (highest + 1));
                }
                for (int value = first; value <= last; value += step) {
                    values.set(value);
                }
            }
            return values;
        }

        private int value(String text) {
            int named = List.of(names.split(" ", -1)).indexOf(text);
            int value = named >= 0 ? lowest + named : text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
            if (value < lowest || value > highest) {
                throw mistake(text, "is not from " + lowest + " to " + highest);
            }
            return value;
        }

        private IllegalArgumentException mistake(String text, String problem) {
            return new IllegalArgumentException(
                    "the " + name().toLowerCase(Locale.ROOT) + " \"" + text + "\" " + problem);
        }
    }
}
