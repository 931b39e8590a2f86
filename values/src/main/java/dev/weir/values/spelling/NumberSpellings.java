package dev.weir.values.spelling;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses numbers as files spell them. Each parser returns null for a text that it does not accept. None accepts a spelling such as 007 or
 * +49, which would lose characters if it were written back as a number.
 */
public final class NumberSpellings {
    private static final Pattern WHOLE = Pattern.compile("-?(0|[1-9][0-9]*)");
    private static final Pattern SPACED = Pattern.compile("-?[1-9][0-9]{0,2}([\u00A0\u202F][0-9]{3})+");
    private static final Pattern POINT =
            Pattern.compile("-?((0|[1-9][0-9]*)(\\.[0-9]+)?|\\.[0-9]+)|-?[0-9](\\.[0-9]+[eE][+-]?|[eE][+-])[0-9]{1,3}");
    private static final Pattern GROUPED =
            Pattern.compile("-?[1-9][0-9]{0,2}((,[0-9]{3})+|(['\u2019\u00A0\u202F][0-9]{3})+)(\\.[0-9]+)?");
    private static final Pattern COMMA = Pattern.compile(
            "-?((0|[1-9][0-9]*)|[1-9][0-9]{0,2}((\\.[0-9]{3})+|([\u00A0\u202F][0-9]{3})+|( [0-9]{3})+(?=,)))(,[0-9]+)?|-?[0-9],[0-9]+[eE][+-]?[0-9]{1,3}");
    private static final Pattern NOT_FINITE = Pattern.compile("NaN|nan|-?(Infinity|Inf|inf)");

    private NumberSpellings() {}

    /** The text without the spaces around it, and with ASCII for the minus sign and for full-width digits and marks. */
    public static String tidy(String text) {
        char[] characters = text.strip().toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] == '\u2212') {
                characters[i] = '-';
            } else if (characters[i] >= '，' && characters[i] <= '：') {
                characters[i] = (char) (characters[i] - '０' + '0');
            }
        }
        return new String(characters);
    }

    /** Parses a whole number whose digit groups may be separated by no-break spaces, which cannot be mistaken for a decimal separator. */
    public static @Nullable Number spaced(String text) {
        return SPACED.matcher(text).matches() ? exact(text.replaceAll("[^-0-9]", "")) : whole(text);
    }

    public static boolean isAddress(String text) {
        return text.matches("[0-9]{1,3}(\\.[12][0-9]{2}){3}");
    }

    public static @Nullable Number whole(String text) {
        return WHOLE.matcher(text).matches() ? exact(text) : null;
    }

    /** Parses {@code 1234.5} or {@code 1.2345e3}. An exponent needs a decimal point or a sign, because a text such as 1e3 may be a code. */
    public static @Nullable Number point(String text) {
        return POINT.matcher(text).matches() ? exact(text) : null;
    }

    /** Parses a number with a decimal point and optional digit groups, such as {@code 1,234.5}. */
    public static @Nullable Number grouped(String text) {
        return GROUPED.matcher(text).matches() ? exact(text.replaceAll("[^-0-9.]", "")) : point(text);
    }

    /** Parses a number with a decimal comma and optional digit groups, such as {@code 1.234,5}. */
    public static @Nullable Number comma(String text) {
        return COMMA.matcher(text).matches()
                ? exact(text.replaceAll("[^-+0-9,eE]", "").replace(',', '.'))
                : null;
    }

    /** Parses NaN, an infinity, or a number that converts to a double without losing digits. Returns null for anything else. */
    public static @Nullable Double floating(String text) {
        if (NOT_FINITE.matcher(text).matches()) {
            return (Double) Casts.EXACT.cast(Text.of(text), Type.DOUBLE, ZoneOffset.UTC);
        } else if (!POINT.matcher(text).matches()) {
            return null;
        }
        Double floating = Double.valueOf(text);
        return floating.isInfinite() || Numbers.compare(floating, new BigDecimal(text)) != 0 ? null : floating;
    }

    private static @Nullable Number exact(String text) {
        BigDecimal decimal = new BigDecimal(text);
        if (Numbers.digits(decimal) > Type.MAX_PRECISION) {
            return null;
        }
        return decimal.scale() > 0 || decimal.toBigInteger().bitLength() >= Long.SIZE
                ? Numbers.faithful(decimal)
                : (Number) decimal.longValue();
    }
}
