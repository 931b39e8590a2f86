package dev.weir.values.spelling;

import dev.weir.values.convert.Moments;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the {@link ApparentValue} of a date or a time. It takes out the time of day, and reads the rest as a date. */
final class ApparentMoments {
    private static final int SECONDS_IN_A_DAY = 86_400;
    private static final String LEAP_YEAR = "2000";

    private static final Pattern TIME = Pattern.compile(
            "(?:^|[T:]|,?\\h+(?:at )?)(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9](?:[.,][0-9]+)?))?"
                    + "(?:\\h?(?<half>[AaPp])\\.?[Mm]\\.?)?(?:\\h?(?:[Zz]|UTC|[A-Z]{1,3}T))?"
                    + "(?:\\h?(?<sign>[-+])(?<hours>[0-9]{2}):?(?<minutes>[0-9]{2})?)?(?:\\[.*])?(?=$|\\h)");
    private static final Pattern WEEKDAY =
            Pattern.compile("^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\\.?,?\\h", Pattern.CASE_INSENSITIVE);
    private static final Pattern THREE_NUMBERS = Pattern.compile("([0-9]{1,4})([-/.])([0-9]{1,2})\\2([0-9]{1,4})");
    private static final Pattern TWO_NUMBERS = Pattern.compile("([0-9]{1,4})[-/]([0-9]{1,4})");
    private static final Pattern WITH_NAME =
            Pattern.compile("(?:([0-9]{1,4})(?:st|nd|rd|th)?[-/. ]{0,2})?([A-Za-z]{3,9})"
                    + "(?:[-/.,' ]{0,2}([0-9]{1,4})(?:st|nd|rd|th)?(?:[-/, ]{1,2}([0-9]{2,4}))?)?");

    private ApparentMoments() {}

    static @Nullable ApparentValue read(String text) {
        Matcher time = TIME.matcher(text);
        boolean hasTime = time.find();
        BigDecimal seconds = hasTime ? seconds(time) : BigDecimal.ZERO;
        String rest = hasTime ? time.replaceFirst("") : text;
        if (rest.isEmpty()) {
            return hasTime ? ApparentValue.of(ApparentValue.Kind.CLOCK, "", seconds) : null;
        }
        @Nullable
        LocalDate[] dates = dates(WEEKDAY.matcher(rest).replaceFirst("").strip().replace("  ", " "));
        @Nullable BigDecimal[] readings = new BigDecimal[dates.length];
        for (int i = 0; i < dates.length; i++) {
            LocalDate date = dates[i];
            readings[i] = date == null ? null : seconds.add(BigDecimal.valueOf(date.toEpochDay() * SECONDS_IN_A_DAY));
        }
        return ApparentValue.of(ApparentValue.Kind.MOMENT, "", readings);
    }

    private static BigDecimal seconds(Matcher time) {
        int hour = Integer.parseInt(time.group("hour"));
        if (time.group("half") != null) {
            hour = DateParts.hourOfDay(hour, time.group("half").equalsIgnoreCase("p"));
        }
        int offset = Integer.parseInt(Objects.toString(time.group("hours"), "0")) * 60
                + Integer.parseInt(Objects.toString(time.group("minutes"), "0"));
        long minutes = hour * 60L
                + Integer.parseInt(time.group("minute"))
                + (Objects.equals(time.group("sign"), "-") ? offset : -offset);
        return new BigDecimal(Objects.toString(time.group("second"), "0").replace(',', '.'))
                .add(BigDecimal.valueOf(minutes * 60));
    }

    /**
     * Returns three readings of a date: year first, day first and month first. A reading is null if the text is not valid in that order.
     */
    private static @Nullable LocalDate[] dates(String text) {
        Matcher three = THREE_NUMBERS.matcher(text);
        Matcher two = TWO_NUMBERS.matcher(text);
        Matcher named = WITH_NAME.matcher(text);
        if (three.matches()) {
            return fromNumbers(
                    three.group(1),
                    three.group(3),
                    three.group(4),
                    three.group(2).equals("."));
        } else if (two.matches() && two.group(1).length() == 4) {
            return always(date(two.group(1), two.group(2), "1"));
        } else if (two.matches() && two.group(2).length() == 4) {
            return always(date(two.group(2), two.group(1), "1"));
        } else if (named.matches()) {
            return fromName(
                    Integer.toString(DateParts.month(named.group(2))),
                    Stream.of(named.group(1), named.group(3), named.group(4))
                            .filter(Objects::nonNull)
                            .toList());
        }
        return always(null);
    }

    private static @Nullable LocalDate[] fromNumbers(String first, String second, String third, boolean dots) {
        if (first.length() == 4) {
            return always(date(first, second, third));
        } else if (dots && third.length() == 2 && first.length() + second.length() < 4) {
            // Such as 1.9.12, which is a version.
            return always(null);
        }
        return new @Nullable LocalDate[] {
            second.length() + third.length() == 4 ? date(first, second, third) : null,
            date(third, second, first),
            date(third, first, second)
        };
    }

    private static @Nullable LocalDate[] fromName(String month, List<String> numbers) {
        if (numbers.size() == 1) {
            // Jan-24 is a month of 2024, or a day of some year.
            LocalDate day = date(LEAP_YEAR, month, numbers.get(0));
            LocalDate wholeMonth = date(numbers.get(0), month, "1");
            return numbers.get(0).length() == 4 ? always(wholeMonth) : new @Nullable LocalDate[] {wholeMonth, day, day};
        } else if (numbers.size() == 2) {
            int year = numbers.get(0).length() == 4 ? 0 : 1;
            return always(date(numbers.get(year), month, numbers.get(1 - year)));
        }
        return always(null);
    }

    private static @Nullable LocalDate[] always(@Nullable LocalDate date) {
        @Nullable LocalDate[] dates = new LocalDate[3];
        Arrays.fill(dates, date);
        return dates;
    }

    private static @Nullable LocalDate date(String year, String month, String day) {
        if ((year.length() != 2 && year.length() != 4) || month.length() > 2 || day.length() > 2) {
            return null;
        }
        int number = Integer.parseInt(year);
        if (year.length() == 2) {
            number = Moments.FIRST_TWO_DIGIT_YEAR + Math.floorMod(number - Moments.FIRST_TWO_DIGIT_YEAR, 100);
        }
        LocalDate date = Moments.date(number, Integer.parseInt(month), Integer.parseInt(day));
        return date != null && DateParts.isLikely(date) ? date : null;
    }
}
