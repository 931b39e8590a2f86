package dev.weir.lake.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a table of Hive's delimited text is spelled.
 *
 * @param separators the byte between fields, and then those between the elements at each level of nesting
 * @param escape the byte that makes the next one part of a value, or -1
 * @param lastTakesRest whether the last column has all that is left of the line
 * @param dropsExtraCells whether a line may have more cells than the table has columns
 */
record TextDialect(
        byte[] separators,
        int escape,
        boolean escapesLineEnds,
        Text nullText,
        long headerLines,
        boolean lastTakesRest,
        boolean dropsExtraCells)
        implements Serializable {
    static final String EXTRA_CELLS = "weir.extra-cells";

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+={0,2}");

    static TextDialect of(Map<String, String> properties) {
        String encoding = properties.getOrDefault("serialization.encoding", "UTF-8");
        for (String lacked :
                List.of("skip.footer.line.count", "timestamp.formats", "textinputformat.record.delimiter")) {
            if (!properties.getOrDefault(lacked, "0").equals("0")) {
                throw new UserException("cannot use a table of text with the property " + lacked
                        + ", which Weir lacks. Read its files with read-file.");
            }
        }
        if (!encoding.matches("(?i)utf-?8")) {
            throw new UserException(
                    "cannot use a table of text in the encoding " + encoding + ". Read its files with read-file.");
        }
        // Hive before version 3 misspells the second property.
        byte[] separators = {
            byteOf(properties.getOrDefault("field.delim", properties.get("serialization.format")), 1),
            byteOf(properties.getOrDefault("collection.delim", properties.get("colelction.delim")), 2),
            byteOf(properties.get("mapkey.delim"), 3),
            4,
            5,
            6,
            7,
            8
        };
        return new TextDialect(
                separators,
                properties.containsKey("escape.delim") ? byteOf(properties.get("escape.delim"), '\\') & 0xFF : -1,
                Boolean.parseBoolean(properties.get("serialization.escape.crlf")),
                Text.of(properties.getOrDefault("serialization.null.format", "\\N")),
                Long.parseLong(
                        properties.getOrDefault("skip.header.line.count", "0").strip()),
                Boolean.parseBoolean(properties.get("serialization.last.column.takes.rest")),
                "ignore".equals(properties.get(EXTRA_CELLS)));
    }

    /** Parses a delimiter property as Hive does: a number is a byte's code, and any other text stands for its first character. */
    private static byte byteOf(@Nullable String text, int fallback) {
        if (text == null || text.isEmpty()) {
            return (byte) fallback;
        }
        return text.matches("-?[0-9]{1,3}") && Integer.parseInt(text) == (byte) Integer.parseInt(text)
                ? Byte.parseByte(text)
                : (byte) text.charAt(0);
    }

    byte separator(int level) {
        if (level >= separators.length) {
            throw new UserException("cannot use a table of text whose values are nested more than "
                    + (separators.length - 1) + " levels deep.");
        }
        return separators[level];
    }

    /** Splits a text at the separator of one nesting level into at most {@code most} parts. The last part has the rest of the text. */
    List<Text> split(Text text, int level, int most) {
        List<Text> parts = new ArrayList<>();
        byte[] bytes = text.bytes();
        byte separator = separator(level);
        int end = text.offset() + text.length();
        int start = text.offset();
        for (int at = start; at < end && parts.size() < most - 1; at++) {
            if (bytes[at] == separator) {
                parts.add(new Text(bytes, start, at - start));
                start = at + 1;
            } else if ((bytes[at] & 0xFF) == escape) {
                at++;
            }
        }
        parts.add(new Text(bytes, start, end - start));
        return parts;
    }

    /** Parses a cell. A scalar is returned as text, which the caller casts. An empty scalar is null unless its type is string. */
    @Nullable
    Object read(Text cell, Type type, int level) {
        if (cell.equals(nullText)) {
            return null;
        }
        switch (type.kind()) {
            case ARRAY -> {
                return cell.length() == 0
                        ? List.of()
                        : split(cell, level, Integer.MAX_VALUE).stream()
                                .map(element -> read(element, type.element(), level + 1))
                                .toList();
            }
            case MAP -> {
                Map<String, @Nullable Object> map = new LinkedHashMap<>();
                for (Text entry : cell.length() == 0 ? List.<Text>of() : split(cell, level, Integer.MAX_VALUE)) {
                    List<Text> halves = split(entry, level + 1, 2);
                    Stored.put(
                            map,
                            unescape(halves.get(0)),
                            halves.size() < 2 ? null : read(halves.get(1), type.element(), level + 2));
                }
                return map;
            }
            case RECORD -> {
                List<Text> cells = split(cell, level, Integer.MAX_VALUE);
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                for (Field member : type.members().fields()) {
                    members.put(
                            member.name(),
                            members.size() < cells.size()
                                    ? read(cells.get(members.size()), member.type(), level + 1)
                                    : null);
                }
                return members;
            }
            case BYTES -> {
                byte[] bytes = Arrays.copyOfRange(cell.bytes(), cell.offset(), cell.offset() + cell.length());
                return bytes.length % 4 == 0
                                && BASE64.matcher(new String(bytes, UTF_8)).matches()
                        ? Base64.getDecoder().decode(bytes)
                        : bytes;
            }
            default -> {
                return cell.length() == 0 && !type.is(Type.Kind.STRING) ? null : unescape(cell);
            }
        }
    }

    private Text unescape(Text cell) {
        if (escape < 0) {
            return Stored.text(cell.bytes(), cell.offset(), cell.length());
        }
        ByteWriter plain = new ByteWriter(cell.length());
        for (int at = cell.offset(), end = at + cell.length(); at < end; at++) {
            boolean isEscaped = (cell.bytes()[at] & 0xFF) == escape && at + 1 < end;
            byte next = cell.bytes()[isEscaped ? ++at : at];
            plain.writeByte(isEscaped && next == 'n' ? '\n' : isEscaped && next == 'r' ? '\r' : next);
        }
        return Stored.text(plain.array(), 0, plain.size());
    }

    /** @throws BadRecordException if the value would be read back as a different value */
    void write(@Nullable Object value, Type type, int level, ByteWriter out) {
        if (value == null) {
            out.write(nullText);
            return;
        }
        int start = out.size();
        if (value instanceof Map<?, ?> entries && type.is(Type.Kind.MAP)) {
            entries.forEach((key, member) -> {
                writeSeparator(out.size() > start, level, out);
                writeScalar(Text.of(key.toString()), level + 2, out);
                out.writeByte(separator(level + 1));
                write(member, type.element(), level + 2, out);
            });
        } else if (value instanceof Map<?, ?> members) {
            for (int slot = 0; slot < type.members().size(); slot++) {
                writeSeparator(slot > 0, level, out);
                write(
                        members.get(type.members().field(slot).name()),
                        type.members().field(slot).type(),
                        level + 1,
                        out);
            }
        } else if (value instanceof List<?> elements) {
            for (int index = 0; index < elements.size(); index++) {
                writeSeparator(index > 0, level, out);
                write(elements.get(index), type.element(), level + 1, out);
            }
        } else {
            writeScalar(spell(value), level, out);
        }
        Text written = new Text(out.array(), start, out.size() - start);
        if (written.equals(nullText)
                || (written.length() == 0 && value instanceof List<?> elements && !elements.isEmpty())) {
            throw new BadRecordException("type", Values.describe(value) + " would be read back as null or as empty");
        }
    }

    private void writeSeparator(boolean isNeeded, int level, ByteWriter out) {
        if (isNeeded) {
            out.writeByte(separator(level));
        }
    }

    static Text spell(Object value) {
        return value instanceof byte[] bytes
                ? Text.of(Base64.getEncoder().encodeToString(bytes))
                : value instanceof LocalDateTime
                        ? Text.of(TextWriter.toText(value).toString().replace('T', ' '))
                        : TextWriter.toText(value);
    }

    /** @param levels how many nesting levels enclose the value. Their separators must be escaped in it */
    private void writeScalar(Text text, int levels, ByteWriter out) {
        for (int at = text.offset(); at < text.offset() + text.length(); at++) {
            byte next = text.bytes()[at];
            boolean isLineEnd = next == '\n' || next == '\r';
            int level = ArrayUtils.indexOf(separators, next);
            if (isLineEnd || (level >= 0 && level < levels) || (next & 0xFF) == escape) {
                if (escape < 0 || (isLineEnd && !escapesLineEnds)) {
                    throw new BadRecordException(
                            "type",
                            Values.describe(text)
                                    + " holds a line end or one of the table's delimiters, and the table has no escape for it");
                }
                out.writeByte(escape);
            }
            out.writeByte(!isLineEnd ? next : next == '\n' ? 'n' : 'r');
        }
    }
}
