package dev.weir.values.spelling;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A number as an account statement writes it, such as {@code +50,00}, {@code $1,200.00}, {@code (45.50)} or {@code 4.50-}.
 *
 * @param number the digits and separators, after a minus sign if it is negative, for {@link NumberSpellings} to read
 * @param currency the currency's sign or code, or empty
 */
public record Amount(String number, String currency) {
    private static final int LONGEST = 80;
    private static final String CURRENCY = "[A-Z]{0,2}\\p{Sc}|[A-Z]{3}(?!-)|(?:kr|Fr|Rs)\\.?|zł|Kč";
    private static final Pattern AMOUNT = Pattern.compile("([-+(]?)\\h*(" + CURRENCY + ")?\\h*([-+(]?)\\h*"
            + "([.,]?[0-9](?:[0-9.,'\u2019\\h]*[0-9])?)\\h*([-+)]?)\\h*(" + CURRENCY + ")?\\h*([-+)]?)");
    private static final Pattern SPACED_GROUPS = Pattern.compile("[0-9]{1,3}(\\h[0-9]{3})+([.,][0-9]+)?");
    private static final Pattern INDIAN_GROUPS = Pattern.compile("[0-9]{1,2}(,[0-9]{2})+,[0-9]{3}(\\.[0-9]+)?");
    private static final Pattern LEADING_ZEROS = Pattern.compile("^0+(?=[0-9])");
    private static final Set<String> SIGNS = Set.of("", "+", "-", "()");
    private static final Set<String> CURRENCY_CODES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());

    /** Takes the text apart, or gives null if it is not one number with at most one sign and one currency. */
    public static @Nullable Amount parse(String text) {
        Matcher parts = AMOUNT.matcher(NumberSpellings.tidy(text));
        if (text.length() > LONGEST || !parts.matches() || (parts.group(2) != null && parts.group(6) != null)) {
            return null;
        }
        String sign = parts.group(1) + parts.group(3) + parts.group(5) + parts.group(7);
        String currency = Objects.toString(parts.group(2), "") + Objects.toString(parts.group(6), "");
        boolean otherWord = currency.length() == 3
                && currency.chars().allMatch(Character::isUpperCase)
                && !CURRENCY_CODES.contains(currency);
        if (!SIGNS.contains(sign) || otherWord) {
            return null;
        }
        String digits = parts.group(4);
        if (SPACED_GROUPS.matcher(digits).matches()) {
            digits = digits.replaceAll("\\h", "");
        } else if (INDIAN_GROUPS.matcher(digits).matches()) {
            digits = digits.replace(",", "");
        }
        boolean negative = sign.equals("-") || sign.equals("()");
        return new Amount((negative ? "-" : "") + LEADING_ZEROS.matcher(digits).replaceFirst(""), currency);
    }

    /**
     * Converts a value to its declared type as {@link Casts#EXACT} does, but also reads a number from an amount that has a
     * decimal point.
     *
     * @throws BadRecordException if the value does not convert
     */
    public static @Nullable Object cast(@Nullable Object value, Type type, ZoneId zone) {
        try {
            return Casts.EXACT.cast(value, type, zone);
        } catch (BadRecordException e) {
            Number number = type.isNumber() && value instanceof Text text ? withDecimalPoint(text.toString()) : null;
            if (number == null) {
                throw e;
            }
            return Casts.EXACT.cast(number, type, zone);
        }
    }

    /**
     * Parses an amount whose decimal separator is not known. Returns null unless the text is valid with a decimal point, would not be a
     * different number with a decimal comma, and has no currency other than {@code $}.
     */
    private static @Nullable Number withDecimalPoint(String text) {
        Amount amount = parse(text);
        Number point = amount == null ? null : NumberSpellings.grouped(amount.number);
        Number comma = amount == null ? null : NumberSpellings.comma(amount.number);
        // Only dollars are accepted. Records are read one by one, so amounts in different currencies could otherwise be
        // summed unnoticed.
        boolean inDollars = amount != null && List.of("", "$").contains(amount.currency);
        return inDollars && (comma == null || comma.equals(point)) ? point : null;
    }
}
