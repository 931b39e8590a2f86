package dev.weir.expressions.eval;

import dev.weir.api.value.Text;
import dev.weir.values.convert.Moments;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Compares dates and times that are text in ISO 8601, as they are in JSON. Most pairs need no parsing. */
public final class IsoText {
    private static final int MONTH_LENGTH = "2024-01".length();
    private static final int DATE_LENGTH = "2024-01-31".length();

    private IsoText() {}

    static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    /** Whether the text starts like {@code 2024-01} and, if a day follows, gives it two digits. */
    public static boolean startsWithMonth(Text text) {
        byte[] bytes = text.bytes();
        int at = text.offset();
        return text.length() >= MONTH_LENGTH
                && bytes[at + 4] == '-'
                && isDigit(bytes[at])
                && isDigit(bytes[at + 5])
                && isDigit(bytes[at + 6])
                && (text.length() == MONTH_LENGTH || (text.length() >= DATE_LENGTH && isDigit(bytes[at + 9])));
    }

    /** The position in the array of what follows the time of day: the offset from UTC, or else the text's end. */
    public static int zoneStart(Text text) {
        int end = text.offset() + text.length();
        int at = Math.min(end, text.offset() + DATE_LENGTH + 1);
        while (at < end && text.bytes()[at] >= '.' && text.bytes()[at] <= ':') {
            at++;
        }
        return at;
    }

    /**
     * Compares two dates or timestamps by value. If only one has an offset, both are compared as local times.
     *
     * @param asText the order of their code points, which is returned if either is not a valid date or timestamp
     */
    static int compare(Text a, Text b, int asText) {
        int differsAt = Arrays.mismatch(
                a.bytes(), a.offset(), a.offset() + a.length(), b.bytes(), b.offset(), b.offset() + b.length());
        if (differsAt < DATE_LENGTH && Math.min(a.length(), b.length()) <= DATE_LENGTH) {
            return asText;
        }
        int zoneOfA = zoneStart(a);
        int zoneOfB = zoneStart(b);
        if (differsAt != DATE_LENGTH
                && differsAt < Math.min(zoneOfA - a.offset(), zoneOfB - b.offset())
                && Arrays.equals(
                        a.bytes(), zoneOfA, a.offset() + a.length(), b.bytes(), zoneOfB, b.offset() + b.length())) {
            return asText;
        }
        Object first = moment(a, a.offset() + a.length());
        Object second = moment(b, b.offset() + b.length());
        if (first instanceof Instant left && second instanceof Instant right) {
            return left.compareTo(right);
        }
        first = moment(a, zoneOfA);
        second = moment(b, zoneOfB);
        return first == null || second == null
                ? asText
                : Moments.local(first, ZoneOffset.UTC).compareTo(Moments.local(second, ZoneOffset.UTC));
    }

    private static @Nullable Object moment(Text text, int end) {
        return Moments.moment(text.bytes(), text.offset(), end);
    }
}
