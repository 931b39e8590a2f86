package dev.weir.values.convert;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values as JSON straight into bytes, so that text and undecoded members are only copied. */
public final class JsonWriter {
    private static final long ONES = 0x0101010101010101L;

    private JsonWriter() {}

    public static Text toText(@Nullable Object content) {
        ByteWriter out = new ByteWriter();
        write(content, out);
        return out.toText();
    }

    /** Writes a slot's content. What JSON has no literal for, such as a date or NaN, becomes a string. */
    public static void write(@Nullable Object content, ByteWriter out) {
        if (content instanceof Text text) {
            string(text, out);
        } else if (content == null || RawJson.isAbsent(content)) {
            out.writeAscii("null");
        } else if (content instanceof RawJson raw) {
            out.write(raw.json());
        } else if (content instanceof Boolean || (content instanceof Number number && Numbers.isFinite(number))) {
            TextWriter.write(content, out);
        } else if (content instanceof Map<?, ?> members) {
            object(members, out);
        } else if (content instanceof List<?> elements) {
            out.writeByte('[');
            for (int i = 0; i < elements.size(); i++) {
                if (i > 0) {
                    out.writeByte(',');
                }
                write(elements.get(i), out);
            }
            out.writeByte(']');
        } else {
            out.writeByte('"');
            TextWriter.write(content, out);
            out.writeByte('"');
        }
    }

    private static void object(Map<?, ?> members, ByteWriter out) {
        out.writeByte('{');
        int start = out.size();
        members.forEach((name, value) -> {
            if (out.size() > start) {
                out.writeByte(',');
            }
            string(Text.of(name.toString()), out);
            out.writeByte(':');
            write(value, out);
        });
        out.writeByte('}');
    }

    private static void string(Text text, ByteWriter out) {
        string(text.bytes(), text.offset(), text.offset() + text.length(), out);
    }

    /** Writes a stretch of UTF-8 as a string. */
    public static void string(byte[] bytes, int start, int end, ByteWriter out) {
        int copied = start;
        out.writeByte('"');
        for (int i = afterPlainWords(bytes, start, end); i < end; i++) {
            int next = bytes[i] & 0xFF;
            if (next < ' ' || next == '"' || next == '\\') {
                out.write(bytes, copied, i - copied);
                out.writeAscii(escape(next));
                copied = i + 1;
            }
        }
        out.write(bytes, copied, end - copied);
        out.writeByte('"');
    }

    /** Skips eight bytes at a time for as long as none of them needs an escape, and returns the position reached. */
    private static int afterPlainWords(byte[] bytes, int start, int end) {
        int position = start;
        for (; position <= end - Long.BYTES; position += Long.BYTES) {
            long word = Bytes.word(bytes, position);
            long hits = (word - ONES * ' ') | ((word ^ (ONES * '"')) - ONES) | ((word ^ (ONES * '\\')) - ONES);
            if ((hits & ~word & (ONES << 7)) != 0) {
                break;
            }
        }
        return position;
    }

    private static String escape(int character) {
        return switch (character) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u00" + HexFormat.of().toHexDigits((byte) character);
        };
    }
}
