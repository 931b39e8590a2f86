package dev.weir.values.spelling;

import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;

/** Rules about months, years and hours that the date parsers share. */
public final class DateParts {
    private static final int FIRST_USUAL_YEAR = 1700;
    private static final int LAST_USUAL_YEAR = 2199;

    private DateParts() {}

    /** The number of the month whose English name starts with these three or more letters, or else 0. */
    public static int month(String name) {
        String start = name.toUpperCase(Locale.ROOT);
        for (Month month : Month.values()) {
            if (start.length() >= 3 && month.name().startsWith(start)) {
                return month.getValue();
            }
        }
        return 0;
    }

    /**
     * Whether digits that can be read as this date are likely to mean it. {@code 10.01.4000} is an account code, but
     * {@code 31.12.9999} and {@code 01.01.0001} are how databases write "no end" and "no start".
     */
    public static boolean isLikely(LocalDate date) {
        int year = date.getYear();
        return (year >= FIRST_USUAL_YEAR && year <= LAST_USUAL_YEAR)
                || (date.getMonth() == Month.DECEMBER && date.getDayOfMonth() >= 30)
                || (date.getDayOfYear() == 1 && (year == 1 || year % 1000 == 999));
    }

    /** Converts an hour on a 12-hour clock to an hour from 0 to 23. Returns 24 if the hour is not from 1 to 12. */
    public static int hourOfDay(int hour, boolean afternoon) {
        return hour < 1 || hour > 12 ? 24 : hour % 12 + (afternoon ? 12 : 0);
    }
}
