package dev.weir.connectors.csv;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.LongWords;

/** Writes a cell of text, in quotes if a reader could otherwise mistake it. */
public final class Quoting {
    /** For each byte value, whether a cell that contains it needs quotes. */
    private final boolean[] special = new boolean[256];

    private final long delimiters;

    /** Whether {@link StructuralBytes#candidates} finds all the {@link #special} bytes, so that eight can be tested at a time. */
    private final boolean checksWords;

    /** @param anyDelimiter whether a reader may detect the delimiter from this row, so that every common delimiter needs quotes */
    Quoting(char delimiter, boolean anyDelimiter) {
        ("\"\r\n" + delimiter + (anyDelimiter ? ",;|\t" : "")).chars().forEach(character -> special[character] = true);
        delimiters = LongWords.repeat(delimiter);
        checksWords = !anyDelimiter && delimiter < 128;
    }

    void write(Text text, boolean startsRow, ByteWriter out) {
        write(text.bytes(), text.offset(), text.offset() + text.length(), startsRow, out);
    }

    void write(byte[] bytes, int start, int end, boolean startsRow, ByteWriter out) {
        // A reader might take a space at either end for padding, and a leading 0xEF for the start of a byte order mark.
        if (start == end
                || bytes[start] == ' '
                || bytes[end - 1] == ' '
                || bytes[start] == (byte) 0xEF
                || (startsRow && end - start > 1 && Comments.mayStartAt(bytes, start))
                || (mayHaveSpecial(bytes, start, end) && hasSpecial(bytes, start, end))) {
            writeQuoted(bytes, start, end, out);
        } else {
            out.write(bytes, start, end - start);
        }
    }

    private boolean mayHaveSpecial(byte[] bytes, int start, int end) {
        if (!checksWords || end - start < Long.BYTES) {
            return true;
        }
        long found = StructuralBytes.candidates(LongWords.at(bytes, end - Long.BYTES), delimiters);
        for (int position = start; position < end - Long.BYTES; position += Long.BYTES) {
            found |= StructuralBytes.candidates(LongWords.at(bytes, position), delimiters);
        }
        return found != 0;
    }

    private boolean hasSpecial(byte[] bytes, int start, int end) {
        for (int i = start; i < end; i++) {
            if (special[bytes[i] & 0xFF]) {
                return true;
            }
        }
        return false;
    }

    public static void writeQuoted(Text text, ByteWriter out) {
        writeQuoted(text.bytes(), text.offset(), text.offset() + text.length(), out);
    }

    private static void writeQuoted(byte[] bytes, int start, int end, ByteWriter out) {
        int copied = start;
        out.writeByte('"');
        for (int i = afterPlainWords(bytes, start, end); i < end; i++) {
            if (bytes[i] == '"') {
                out.write(bytes, copied, i + 1 - copied);
                copied = i;
            }
        }
        out.write(bytes, copied, end - copied);
        out.writeByte('"');
    }

    /** Skips eight bytes at a time while none of them is a quote, and returns the position reached. */
    private static int afterPlainWords(byte[] bytes, int start, int end) {
        int position = start;
        while (position <= end - Long.BYTES
                && LongWords.matches(LongWords.at(bytes, position), LongWords.repeat('"')) == 0) {
            position += Long.BYTES;
        }
        return position;
    }
}
