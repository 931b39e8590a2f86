package dev.weir.values.convert;

import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads slices of JSON that are known to be well formed. It avoids a parser, which costs more to start than most values cost to read. */
public final class JsonSlices {
    /** What {@link #findMember} gives if the object has no such member. */
    public static final long MISSING = -1;

    /** What {@link #findMember} returns if only a parser can find the member: the text is not an object, or a key has escapes. */
    public static final long UNKNOWN = -2;

    private static final int LONG_DIGITS = 18;

    private JsonSlices() {}

    /** Parses the JSON value between {@code start} and {@code end}. A string with no escapes shares the bytes instead of copying them. */
    public static @Nullable Object value(byte[] bytes, int start, int end) {
        Object simple = switch (bytes[start]) {
            case '"' -> closingQuote(bytes, start, false) < 0 ? null : new Text(bytes, start + 1, end - start - 2);
            case 't' -> true;
            case 'f' -> false;
            default -> end - start <= LONG_DIGITS ? number(bytes, start, end) : null;
        };
        return simple != null || bytes[start] == 'n' ? simple : JsonValues.parse(new Text(bytes, start, end - start));
    }

    /** Parses a number that has only digits, a sign and a point. Returns null for anything else. */
    private static @Nullable Number number(byte[] bytes, int start, int end) {
        boolean negative = bytes[start] == '-';
        long digits = 0;
        int scale = 0;
        for (int i = negative ? start + 1 : start; i < end; i++) {
            if (bytes[i] == '.') {
                scale = end - i - 1;
            } else if (bytes[i] >= '0' && bytes[i] <= '9') {
                digits = digits * 10 + bytes[i] - '0';
            } else {
                return null;
            }
        }
        long signed = negative ? -digits : digits;
        return scale == 0 ? (Number) signed : BigDecimal.valueOf(signed, scale);
    }

    /**
     * Returns an object's member as unparsed JSON, or {@link RawJson#ABSENT} if there is no such member. Returns null if only a parser can
     * find the member: the text is not an object, or a key has escapes.
     */
    static @Nullable RawJson member(Text object, Text name) {
        long found = findMember(object.bytes(), object.offset(), name);
        if (found < 0) {
            return found == MISSING ? RawJson.ABSENT : null;
        }
        return new RawJson(new Text(object.bytes(), (int) found, (int) (found >>> Integer.SIZE) - (int) found));
    }

    /**
     * Finds a member of the object that starts at {@code opening}. Returns the start of its value in the low 32 bits and the end in the
     * high 32 bits, or else {@link #MISSING} or {@link #UNKNOWN}.
     */
    public static long findMember(byte[] bytes, int opening, Text name) {
        if (bytes[opening] != '{') {
            return UNKNOWN;
        }
        for (int key = afterSpace(bytes, opening + 1); bytes[key] == '"'; ) {
            int closing = closingQuote(bytes, key, false);
            if (closing < 0) {
                return UNKNOWN;
            }
            int start = afterSpace(bytes, afterSpace(bytes, closing + 1) + 1);
            int end = afterValue(bytes, start);
            if (closing - key - 1 == name.length() && holds(bytes, key + 1, name)) {
                return (long) end << Integer.SIZE | start;
            }
            key = afterComma(bytes, end);
        }
        return MISSING;
    }

    /** Keys are short, and a loop compares a few bytes faster than {@code Arrays.equals} does. */
    private static boolean holds(byte[] bytes, int start, Text name) {
        byte[] spelled = name.bytes();
        for (int i = 0; i < name.length(); i++) {
            if (bytes[start + i] != spelled[name.offset() + i]) {
                return false;
            }
        }
        return true;
    }

    /** Given the end of a member or an element, returns the position of the next one, or of the closing bracket if it was the last. */
    public static int afterComma(byte[] bytes, int end) {
        int position = afterSpace(bytes, end);
        return bytes[position] == ',' ? afterSpace(bytes, position + 1) : position;
    }

    /** The first position from this one on that is not white space. */
    public static int afterSpace(byte[] bytes, int from) {
        int position = from;
        while (bytes[position] <= ' ') {
            position++;
        }
        return position;
    }

    /** Returns the position of the quote that ends a string. Returns -1 if the string has an escape and {@code passEscapes} is false. */
    public static int closingQuote(byte[] bytes, int opening, boolean passEscapes) {
        int position = opening + 1;
        for (; bytes[position] != '"'; position++) {
            if (bytes[position] == '\\') {
                if (!passEscapes) {
                    return -1;
                }
                position++;
            }
        }
        return position;
    }

    /** The end of a value that lies inside an object or an array. */
    public static int afterValue(byte[] bytes, int start) {
        int depth = 0;
        for (int position = start; ; position++) {
            byte next = bytes[position];
            if (next == '"') {
                position = closingQuote(bytes, position, true);
            } else if (depth == 0 && (next == ',' || next == '}' || next == ']' || next <= ' ')) {
                return position;
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (next == '}' || next == ']') {
                depth--;
            }
        }
    }
}
