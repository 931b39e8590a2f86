package dev.weir.connectors.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.LongWords;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a value's bytes are valid JSON and fit a {@link JsonGuess}. It builds nothing, which makes it several times as fast as a
 * parser. It never rejects a value: anything that it cannot confirm is left to the parser.
 *
 * <p>Its methods return the position after what they checked, or {@link #DOUBT} if the parser must decide. None runs past the line feed at
 * the window's limit, since that is part of no token.
 */
final class Skim {
    static final int DOUBT = -1;

    private static final int LONG_DIGITS = 18;
    private static final long QUOTES = LongWords.repeat('"');
    private static final long BACKSLASHES = LongWords.repeat('\\');
    private static final long SPACES = LongWords.repeat(' ');

    private byte[] bytes = {};
    private int end;
    private long objects;
    private int irregularities;
    /** A callback that checks the value of a top-level field, and returns the position after it or {@link #DOUBT}. */
    interface Fields {
        /** @param slot the member's position in the guess */
        int pass(int slot, JsonGuess member, int start);
    }

    /** Whether the range holds exactly one object, and {@code fields} accepted each of its members. */
    boolean record(byte[] window, int start, int limit, JsonGuess guess, Fields fields) {
        bytes = window;
        end = limit;
        int opening = afterSpace(start);
        int after = opening < end && bytes[opening] == '{' && guess.hasSeen(JsonGuess.OBJECT)
                ? object(opening, guess, 0, fields)
                : DOUBT;
        return after != DOUBT && afterSpace(after) == end;
    }

    /**
     * Returns a counter that rises at everything that {@link dev.weir.values.convert.JsonWriter} may spell differently, such as a space or an
     * escape.
     */
    int irregularities() {
        return irregularities;
    }

    /** @param depth how many objects and arrays lie around the value */
    int value(int start, JsonGuess guess, int depth) {
        if (bytes[start] == '"') {
            return guess.hasSeen(JsonGuess.STRING) ? string(start) : DOUBT;
        } else if (bytes[start] <= '9') {
            return depth == 1 ? withExponent(start, guess) : number(start, guess);
        }
        return other(start, guess, depth);
    }

    private int other(int start, JsonGuess guess, int depth) {
        return switch (bytes[start]) {
            case '{', '[' -> container(start, guess, depth);
            case 't' -> guess.hasSeen(JsonGuess.BOOLEAN) ? word(start, "true") : DOUBT;
            case 'f' -> guess.hasSeen(JsonGuess.BOOLEAN) ? word(start, "false") : DOUBT;
            case 'n' -> word(start, "null");
            default -> DOUBT;
        };
    }

    private int container(int start, JsonGuess guess, int depth) {
        boolean object = bytes[start] == '{';
        if (!guess.hasSeen(object ? JsonGuess.OBJECT : JsonGuess.ARRAY)) {
            return DOUBT;
        } else if (guess.isAny() || guess.isMap()) {
            return parse(start, depth);
        }
        return object ? object(start, guess, depth, null) : array(start, guess.element(), depth);
    }

    private int object(int opening, JsonGuess guess, int depth, @Nullable Fields fields) {
        long number = ++objects;
        int position = afterSpace(opening + 1);
        if (bytes[position] == '}') {
            return position + 1;
        }
        JsonGuess[] members = guess.memberArray();
        for (int member = 0; ; member++) {
            // Records mostly list their keys in one order.
            int afterKey = member < members.length ? members[member].key().after(bytes, position) : DOUBT;
            if (afterKey == DOUBT) {
                afterKey = bytes[position] == '"' ? string(position) : DOUBT;
                member = afterKey == DOUBT ? -1 : guess.position(bytes, position, afterKey);
                if (member < 0) {
                    return DOUBT;
                }
            }
            JsonGuess known = members[member];
            if (!known.firstIn(number)) {
                return DOUBT;
            }
            int colon = afterSpace(afterKey);
            if (bytes[colon] != ':') {
                return DOUBT;
            }
            position = afterSpace(colon + 1);
            position = fields == null ? value(position, known, depth + 1) : fields.pass(member, known, position);
            if (position == DOUBT) {
                return DOUBT;
            }
            position = afterSpace(position);
            if (bytes[position] != ',') {
                return bytes[position] == '}' ? position + 1 : DOUBT;
            }
            position = afterSpace(position + 1);
        }
    }

    private int array(int opening, JsonGuess element, int depth) {
        int position = afterSpace(opening + 1);
        if (bytes[position] == ']') {
            return position + 1;
        }
        while (true) {
            position = value(position, element, depth + 1);
            if (position == DOUBT) {
                return DOUBT;
            }
            position = afterSpace(position);
            if (bytes[position] != ',') {
                return bytes[position] == ']' ? position + 1 : DOUBT;
            }
            position = afterSpace(position + 1);
        }
    }

    private int afterSpace(int from) {
        return bytes[from] > ' ' ? from : afterSomeSpace(from);
    }

    private int afterSomeSpace(int from) {
        irregularities++;
        int position = from;
        while (position < end && JsonDocuments.isSpace(bytes[position])) {
            position++;
        }
        return position;
    }

    private int string(int opening) {
        int position = opening + 1;
        while (position != DOUBT) {
            long word = LongWords.at(bytes, position);
            long marks = LongWords.matches(word, QUOTES)
                    | LongWords.matches(word, BACKSLASHES)
                    | LongWords.below(word, SPACES);
            if (marks == 0) {
                position += Long.BYTES;
            } else {
                position += LongWords.first(marks);
                if (bytes[position] == '"') {
                    return position + 1;
                }
                position = bytes[position] == '\\' ? escape(position + 1) : DOUBT;
            }
        }
        return DOUBT;
    }

    /** Checks an escape. An unpaired surrogate gives {@link #DOUBT}, so that it is rejected now and not when some stage decodes it. */
    private int escape(int letter) {
        irregularities++;
        if (bytes[letter] != 'u') {
            return "\"\\/bfnrt".indexOf(bytes[letter]) < 0 ? DOUBT : letter + 1;
        }
        int unit = codeUnit(letter + 1);
        if (unit != DOUBT && Character.isHighSurrogate((char) unit)) {
            boolean paired = word(letter + 5, "\\u") != DOUBT && Character.isLowSurrogate((char) codeUnit(letter + 7));
            return paired ? letter + 11 : DOUBT;
        }
        return unit == DOUBT || Character.isLowSurrogate((char) unit) ? DOUBT : letter + 5;
    }

    private int codeUnit(int start) {
        int unit = 0;
        for (int i = start; i < start + 4; i++) {
            if (!HexFormat.isHexDigit(bytes[i] & 0xFF)) {
                return DOUBT;
            }
            unit = unit * 16 + HexFormat.fromHexDigit(bytes[i]);
        }
        return unit;
    }

    private int word(int start, String expected) {
        for (int i = 0; i < expected.length(); i++) {
            if (bytes[start + i] != expected.charAt(i)) {
                return DOUBT;
            }
        }
        return start + expected.length();
    }

    /**
     * Checks a number, but stops before an exponent, which must not be copied to the output. The caller then finds no comma and gives up.
     */
    private int number(int start, JsonGuess guess) {
        int first = bytes[start] == '-' ? start + 1 : start;
        if (first > start && bytes[first] == '0') {
            irregularities++;
        }
        int point = afterDigits(first);
        if (point == first || (bytes[first] == '0' && point > first + 1) || point - first > Type.MAX_PRECISION) {
            return DOUBT;
        } else if (bytes[point] != '.') {
            boolean fitsLong = point - first <= LONG_DIGITS || fitsLong(start, point);
            return guess.hasSeen(fitsLong ? JsonGuess.LONG : JsonGuess.DECIMAL) ? point : DOUBT;
        }
        int after = afterDigits(point + 1);
        return after > point + 1 && after - start <= Type.MAX_PRECISION && guess.hasSeen(JsonGuess.DECIMAL)
                ? after
                : DOUBT;
    }

    private boolean fitsLong(int start, int after) {
        return new BigInteger(new Text(bytes, start, after - start).toString()).bitLength() < Long.SIZE;
    }

    /** Checks a number that may have an exponent. This is only for top-level fields, whose exponents are decoded and not copied. */
    private int withExponent(int start, JsonGuess guess) {
        int letter = number(start, guess);
        if (letter == DOUBT || (bytes[letter] | 0x20) != 'e') {
            return letter;
        }
        int after = afterDigits(bytes[letter + 1] == '-' || bytes[letter + 1] == '+' ? letter + 2 : letter + 1);
        try {
            return guess.hasSeen(JsonGuess.DECIMAL)
                            && JsonValues.parse(new Text(bytes, start, after - start)) instanceof BigDecimal
                    ? after
                    : DOUBT;
        } catch (BadRecordException e) {
            return DOUBT;
        }
    }

    private int afterDigits(int from) {
        int position = from;
        long others;
        while ((others = LongWords.notDigits(LongWords.at(bytes, position))) == 0) {
            position += Long.BYTES;
        }
        return position + LongWords.first(others);
    }

    /** Checks an object or an array with the real parser. The guess does not track its keys, so only a parser can catch a duplicate. */
    private int parse(int start, int depth) {
        irregularities++;
        try (JsonParser parser = JsonValues.parser(bytes, start, Math.max(0, end - start))) {
            return parser.nextToken() != null && isPlain(JsonValues.read(parser), depth)
                    ? start + (int) parser.currentLocation().getByteOffset()
                    : DOUBT;
        } catch (IOException | BadRecordException e) {
            return DOUBT;
        }
    }

    /** Whether the value is within the limit on nesting and has no doubles, such as NaN, which must not be copied to the output. */
    private static boolean isPlain(@Nullable Object value, int depth) {
        Collection<?> parts = value instanceof Map<?, ?> members
                ? members.values()
                : value instanceof List<?> elements ? elements : null;
        return parts == null
                ? !(value instanceof Double)
                : depth < Limits.NESTING && parts.stream().allMatch(part -> isPlain(part, depth + 1));
    }
}
