package dev.weir.values.spelling;

import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The number, date or time that a person would read a text as. The parsing is lenient, because it serves only to check whether texts are
 * sorted in the order of their values. No record ever gets a value from it.
 *
 * @param unit what follows a number, such as {@code %} or {@code kg}, or empty
 * @param readings the value under each convention that a file may use, or null where the text is not valid under it. A number has a decimal
 * point or a decimal comma, and a date has the year, the day or the month first
 */
public record ApparentValue(Kind kind, String unit, List<@Nullable BigDecimal> readings) {
    /** No number or date takes more bytes than this. */
    public static final int LONGEST = 48;

    /** A measurement may be marked as a limit or an estimate, and may have a unit. One letter after digits is a code. */
    private static final Pattern MEASUREMENT = Pattern.compile(
            "[<>~\u2264\u2265]?=?\\h?(.*?[0-9)])(\\h?[%\u2030]|\\h?°[CF]?|\\h\\p{L}{1,3}|[a-z]{2,3}|[KMG]i?B)?\\*?");

    private static final Pattern SHORT_MONEY = Pattern.compile("(.*\\p{Sc}.*[0-9])\\h?([kKMB])");

    /** Leading zeros mark a code, and a plus sign before many digits marks a telephone number. */
    private static final Pattern CODE = Pattern.compile("0[0-9]+|\\+[0-9][0-9\\h]{6,}");

    /** What a text can stand for. */
    public enum Kind {
        NUMBER,
        /** A date, with or without a time of day. Its value is in seconds since 1970. */
        MOMENT,
        /** A time of day or a duration, in seconds. */
        CLOCK
    }

    /** What the text stands for, or null if it is only text. */
    public static @Nullable ApparentValue of(String given) {
        String text = NumberSpellings.tidy(given);
        if (text.length() > LONGEST || CODE.matcher(text).matches()) {
            return null;
        }
        ApparentValue moment = ApparentMoments.read(text);
        return moment != null ? moment : number(text);
    }

    /**
     * Returns the apparent value of an actual number, for comparison with texts that look like numbers. Returns null if it is not finite.
     */
    public static @Nullable ApparentValue of(Number number) {
        BigDecimal value = Numbers.isFinite(number) ? Numbers.toDecimal(number) : null;
        return of(Kind.NUMBER, "", value, value);
    }

    /** The value with these readings, or null if it has none. */
    static @Nullable ApparentValue of(Kind kind, String unit, @Nullable BigDecimal... readings) {
        return Arrays.stream(readings).allMatch(Objects::isNull)
                ? null
                : new ApparentValue(kind, unit, Arrays.asList(readings));
    }

    private static @Nullable ApparentValue number(String text) {
        Matcher money = SHORT_MONEY.matcher(text);
        if (money.matches()) {
            int zeros = money.group(2).equals("B") ? 9 : money.group(2).equals("M") ? 6 : 3;
            return number(Amount.parse(money.group(1)), "", zeros);
        }
        Amount amount = NumberSpellings.point(text) != null ? new Amount(text, "") : Amount.parse(text);
        Matcher measurement = MEASUREMENT.matcher(text);
        if (amount != null || !measurement.matches()) {
            return number(amount, "", 0);
        }
        return number(
                Amount.parse(measurement.group(1)),
                Objects.toString(measurement.group(2), "").strip(),
                0);
    }

    private static @Nullable ApparentValue number(@Nullable Amount amount, String unit, int zeros) {
        if (amount == null || NumberSpellings.isAddress(amount.number())) {
            return null;
        }
        return of(
                Kind.NUMBER,
                unit,
                scaled(NumberSpellings.grouped(amount.number()), zeros),
                scaled(NumberSpellings.comma(amount.number()), zeros));
    }

    private static @Nullable BigDecimal scaled(@Nullable Number number, int zeros) {
        return number == null ? null : new BigDecimal(number.toString()).scaleByPowerOfTen(zeros);
    }

    /** Returns whether the two values have the same kind and unit, so that they can be compared. */
    public boolean isComparableWith(ApparentValue other) {
        return kind == other.kind && unit.equals(other.unit);
    }
}
