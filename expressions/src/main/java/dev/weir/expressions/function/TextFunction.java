package dev.weir.expressions.function;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.text.Utf8;
import dev.weir.values.convert.TextWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Functions of text. Positions count characters, from 1. */
public enum TextFunction implements ScalarFunction {
    LOWER("text", Type.STRING, "In lower case."),
    UPPER("text", Type.STRING, "In upper case."),
    INITCAP("text", Type.STRING, "With each word's first letter in upper case and the rest in lower."),
    LENGTH("text", Type.INT, "The number of characters. Also `char_length`."),
    OCTET_LENGTH("text", Type.INT, "The number of bytes in UTF-8."),
    TRIM("text, text?", Type.STRING, "Without spaces, or the given characters, at either end. Also `btrim`."),
    LTRIM("text, text?", Type.STRING, "As `trim`, at the start."),
    RTRIM("text, text?", Type.STRING, "As `trim`, at the end."),
    SUBSTRING(
            "text, integer, integer?",
            Type.STRING,
            "From a position, for so many characters or to the end. Also `substr`."),
    LEFT("text, integer", Type.STRING, "The first n characters, or all but the last -n."),
    RIGHT("text, integer", Type.STRING, "The last n characters, or all but the first -n."),
    LPAD("text, integer, text?", Type.STRING, "Filled on the left, or cut, to a length."),
    RPAD("text, integer, text?", Type.STRING, "Filled on the right, or cut, to a length."),
    REPLACE("text, text, text", Type.STRING, "With each occurrence of the second replaced by the third."),
    TRANSLATE(
            "text, text, text",
            Type.STRING,
            "With each character of the second replaced by its match in the third, or removed."),
    REVERSE("text", Type.STRING, "Backwards."),
    REPEAT("text, integer", Type.STRING, "So many times over."),
    STRPOS("text, text", Type.INT, "Where the second first occurs in the first, or 0. Also `position(part in text)`."),
    STARTS_WITH("text, text", Type.BOOLEAN, "Whether the first starts with the second."),
    ENDS_WITH("text, text", Type.BOOLEAN, "Whether the first ends with the second."),
    CONTAINS("text, text", Type.BOOLEAN, "Whether the second occurs in the first."),
    SPLIT_PART(
            "text, text, integer",
            Type.STRING,
            "The nth part between separators, from the end if negative; empty if there is none."),
    STRING_TO_ARRAY("text, text", Type.array(Type.STRING), "The parts between separators."),
    ASCII("text", Type.INT, "The first character's code point, or 0."),
    CHR("integer", Type.STRING, "The character with a code point."),
    TEXTCAT("any, any", Type.STRING, "The operator `||`: both as text, or null if either is."),
    CONCAT("any...", Type.STRING, "All as text, without the nulls."),
    CONCAT_WS("text, any...", Type.STRING, "As `concat`, with the first between the others.");

    private static final Text SPACE = Text.of(" ");

    private final Signature signature;

    TextFunction(String parameters, Type result, String doc) {
        signature = new Signature(parameters, result, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    @Override
    public boolean takesNulls() {
        return this == CONCAT || this == CONCAT_WS;
    }

    @Override
    public boolean canFail(List<Node> operands) {
        return switch (this) {
            case LOWER, UPPER, INITCAP, LENGTH, OCTET_LENGTH, TRIM, LTRIM, RTRIM, LEFT, RIGHT, REVERSE -> false;
            case STRPOS, STARTS_WITH, ENDS_WITH, CONTAINS, STRING_TO_ARRAY, ASCII, TRANSLATE -> false;
            case SUBSTRING -> !ScalarFunction.isNotNegative(operands, 2);
            default -> true;
        };
    }

    @Override
    public @Nullable Object apply(Arguments given) {
        return switch (this) {
            case CHR -> Text.of(Character.toString(given.small(0, 0)));
            case TEXTCAT, CONCAT -> join(given, 0, Text.EMPTY);
            case CONCAT_WS -> given.nullable(0) == null ? null : join(given, 1, given.text(0));
            default -> onText(given.text(0), given);
        };
    }

    private Object onText(Text text, Arguments given) {
        return switch (this) {
            case LOWER, UPPER -> changeCase(text);
            case INITCAP -> Text.of(capitalise(text.toString()));
            case LENGTH -> (long) Utf8.characters(text);
            case OCTET_LENGTH -> (long) text.length();
            case TRIM, LTRIM, RTRIM -> trim(text, given.text(1, SPACE));
            case SUBSTRING -> substring(text, given);
            case LEFT -> Utf8.between(text, 0, offset(text, given.small(1, 0)));
            case RIGHT ->
                Utf8.between(
                        text, given.integer(1) == 0 ? text.length() : offset(text, -given.small(1, 0)), text.length());
            case LPAD, RPAD -> pad(text, given.small(1, 0), given.text(2, SPACE));
            case REPLACE -> replace(text, given.text(1), given.text(2));
            case TRANSLATE -> translate(text, given.text(1), given.text(2));
            case REVERSE -> Text.of(new StringBuilder(text.toString()).reverse().toString());
            case REPEAT -> repeat(text, Math.max(0, given.small(1, 0)));
            case STRPOS -> position(text, given.text(1));
            case STARTS_WITH -> Utf8.occursAt(text, given.text(1), 0);
            case ENDS_WITH ->
                Utf8.occursAt(text, given.text(1), text.length() - given.text(1).length());
            case CONTAINS -> Utf8.indexOf(text, given.text(1), 0) >= 0;
            case SPLIT_PART -> part(text, given.text(1), given.small(2, 0));
            case STRING_TO_ARRAY -> text.length() == 0 ? List.of() : split(text, given.text(1));
            case ASCII ->
                text.length() == 0
                        ? 0L
                        : (long) Utf8.slice(text, 0, 1).toString().codePointAt(0);
            default -> throw new AssertionError(this);
        };
    }

    /** Refuses to build a text of this length if it is past the limit. */
    static void allow(long length) {
        if (length > Limits.RECORD_BYTES) {
            throw new BadRecordException(
                    "overflow", "a text would be longer than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB");
        }
    }

    private Text changeCase(Text text) {
        if (Utf8.isAscii(text)) {
            return Utf8.withAsciiCase(text, this == LOWER);
        }
        return Text.of(
                this == LOWER
                        ? text.toString().toLowerCase(Locale.ROOT)
                        : text.toString().toUpperCase(Locale.ROOT));
    }

    private static Text join(Arguments given, int first, Text separator) {
        ByteWriter out = given.scratch();
        boolean started = false;
        for (int i = first; i < given.count(); i++) {
            Object value = given.nullable(i);
            if (value != null) {
                if (started && separator.length() > 0) {
                    out.write(separator);
                }
                if (value instanceof Text text) {
                    out.write(text);
                } else {
                    TextWriter.write(value, out);
                }
                allow(out.size());
                started = true;
            }
        }
        return out.toText();
    }

    /** The offset after so many characters, or before the last so many if the count is negative. */
    private static int offset(Text text, int count) {
        return count >= 0 ? Utf8.forward(text, 0, count) : Utf8.back(text, text.length(), -count);
    }

    private static long position(Text text, Text part) {
        int offset = Utf8.indexOf(text, part, 0);
        return offset < 0 ? 0 : Utf8.characters(text, offset) + 1L;
    }

    private static Text substring(Text text, Arguments given) {
        if (given.small(2, 0) < 0) {
            throw new IllegalArgumentException("the length is negative");
        }
        int from = given.small(1, 0) - 1;
        return given.count() > 2
                ? Utf8.slice(text, from, from + given.small(2, 0))
                : Utf8.between(text, Utf8.forward(text, 0, from), text.length());
    }

    private static String capitalise(String text) {
        StringBuilder result = new StringBuilder(text.length());
        boolean inWord = false;
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            result.appendCodePoint(inWord ? Character.toLowerCase(character) : Character.toTitleCase(character));
            inWord = Character.isLetterOrDigit(character);
            at += Character.charCount(character);
        }
        return result.toString();
    }

    private Text trim(Text text, Text characters) {
        int start = 0;
        int end = text.length();
        while (this != RTRIM && start < end && isAmong(characters, text, start)) {
            start = Utf8.forward(text, start, 1);
        }
        while (this != LTRIM && start < end && isAmong(characters, text, Utf8.back(text, end, 1))) {
            end = Utf8.back(text, end, 1);
        }
        return Utf8.between(text, start, end);
    }

    /** Whether the text's character at this offset is one of the given ones. */
    private static boolean isAmong(Text characters, Text text, int offset) {
        return characters.length() == 1
                ? characters.bytes()[characters.offset()] == text.bytes()[text.offset() + offset]
                : Utf8.indexOf(characters, Utf8.between(text, offset, Utf8.forward(text, offset, 1)), 0) >= 0;
    }

    private Text pad(Text text, int length, Text fill) {
        int missing = length - Utf8.characters(text);
        if (missing <= 0 || fill.length() == 0) {
            return Utf8.slice(text, 0, length);
        }
        Text padding = Utf8.slice(repeat(fill, missing / Utf8.characters(fill) + 1), 0, missing);
        ByteWriter out = new ByteWriter(padding.length() + text.length());
        out.write(this == LPAD ? padding : text);
        out.write(this == LPAD ? text : padding);
        return new Text(out.array(), 0, out.size());
    }

    private static Text repeat(Text text, int times) {
        String string = text.toString();
        allow((long) string.length() * times);
        return Text.lenient(string.repeat(times));
    }

    private static Text replace(Text text, Text old, Text replacement) {
        int found = next(text, old, 0);
        if (found < 0 && text.length() <= Limits.RECORD_BYTES) {
            return text;
        } else if (text.length() * Math.max(1L, replacement.length()) > Limits.RECORD_BYTES) {
            // The limit counts the characters of a String, of which there are never more than bytes.
            long growth =
                    (long) replacement.toString().length() - old.toString().length();
            allow(text.toString().length() + occurrences(text, old) * growth);
        }
        if (old.length() == 1 && replacement.length() <= 1) {
            return Utf8.replaceAscii(text, old, replacement);
        }
        ByteWriter out = new ByteWriter(text.length() + replacement.length());
        int copied = 0;
        for (; found >= 0; found = next(text, old, copied)) {
            out.write(text.bytes(), text.offset() + copied, found - copied);
            if (replacement.length() > 0) {
                out.write(replacement);
            }
            copied = found + old.length();
        }
        out.write(text.bytes(), text.offset() + copied, text.length() - copied);
        return new Text(out.array(), 0, out.size());
    }

    private static Text translate(Text text, Text from, Text to) {
        ByteWriter out = new ByteWriter(text.length());
        for (int at = 0; at < text.length(); ) {
            Text character = Utf8.between(text, at, Utf8.forward(text, at, 1));
            int position = (int) position(from, character);
            out.write(position == 0 ? character : Utf8.slice(to, position - 1, position));
            at += character.length();
        }
        return new Text(out.array(), 0, out.size());
    }

    /** Returns the offset of the next separator, or -1 if there is none or the separator is empty. */
    private static int next(Text text, Text separator, int from) {
        return separator.length() == 0 ? -1 : Utf8.indexOf(text, separator, from);
    }

    private static int occurrences(Text text, Text separator) {
        int count = 0;
        for (int at = next(text, separator, 0); at >= 0; at = next(text, separator, at + separator.length())) {
            count++;
        }
        return count;
    }

    private static List<Text> split(Text text, Text separator) {
        List<Text> parts = new ArrayList<>();
        int start = 0;
        for (int end = next(text, separator, 0); end >= 0; end = next(text, separator, start)) {
            parts.add(Utf8.between(text, start, end));
            start = end + separator.length();
        }
        parts.add(Utf8.between(text, start, text.length()));
        return parts;
    }

    private static Text part(Text text, Text separator, int position) {
        if (position == 0) {
            throw new IllegalArgumentException("parts count from 1");
        }
        int index = position > 0 ? position - 1 : occurrences(text, separator) + 1 + position;
        int start = 0;
        int end = next(text, separator, 0);
        for (; index > 0 && end >= 0; index--) {
            start = end + separator.length();
            end = next(text, separator, start);
        }
        return index != 0 ? Text.EMPTY : Utf8.between(text, start, end < 0 ? text.length() : end);
    }
}
