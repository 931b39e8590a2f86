package dev.weir.api.convert;

import dev.weir.api.value.Text;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads stretches of JSON that are known to be well formed. Starting a parser costs more than most values do. */
public final class JsonSlices {
    /** What {@link #findMember} gives if the object has no such member. */
    public static final long MISSING = -1;

    /** What it gives if only a parser can tell: the text is no object, or a key has escapes. */
    public static final long UNKNOWN = -2;

    private static final int LONG_DIGITS = 18;

    private JsonSlices() {}

    /** The value that fills a stretch. Text shares the bytes if it has no escapes. */
    public static @Nullable Object value(byte[] bytes, int start, int end) {
        Object simple = switch (bytes[start]) {
            case '"' -> closingQuote(bytes, start, false) < 0 ? null : new Text(bytes, start + 1, end - start - 2);
            case 't' -> true;
            case 'f' -> false;
            default -> end - start <= LONG_DIGITS ? number(bytes, start, end) : null;
        };
        return simple != null || bytes[start] == 'n' ? simple : JsonValues.parse(new Text(bytes, start, end - start));
    }

    /** Null unless there are only digits, a sign and a point. */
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
     * An object's member as a slot's content, which is {@link RawJson#ABSENT} if there is none. Null if only a parser
     * can tell: the text is no object, or a key has escapes.
     */
    static @Nullable RawJson member(Text object, Text name) {
        long found = findMember(object.bytes(), object.offset(), name);
        if (found < 0) {
            return found == MISSING ? RawJson.ABSENT : null;
        }
        return new RawJson(new Text(object.bytes(), (int) found, (int) (found >>> Integer.SIZE) - (int) found));
    }

    /** Finds a member of the object that opens there. The start of its value is in the low half of the result, and its end in the high half. */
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

    /** Where the next member or element starts after the end of one, or else the closing bracket. */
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

    /** Gives -1 at an escape, unless told to pass those. */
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
