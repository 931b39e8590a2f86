package dev.weir.connectors.json;

import dev.weir.api.batch.VectorBuilder;
import dev.weir.connectors.bytes.LongWords;

/** Reads the usual spellings of strings and numbers in checked JSON. The array has room for a word after the value. */
final class JsonScalars {
    private static final int LONG_DIGITS = 18;
    private static final long BACKSLASHES = LongWords.repeat('\\');
    private static final long POINTS = LongWords.repeat('.');

    private JsonScalars() {}

    /** Sets a row with no boxing, and says whether it could. It can for a string with no escape, and for a short number. */
    static boolean set(VectorBuilder values, int row, byte[] bytes, int start, int end) {
        if (bytes[start] != '"') {
            return bytes[start] <= '9' && end - start <= LONG_DIGITS && setNumber(values, row, bytes, start, end);
        } else if (hasEscape(bytes, start, end)) {
            return false;
        }
        values.setText(row, bytes, start + 1, end - start - 2);
        return true;
    }

    private static boolean setNumber(VectorBuilder values, int row, byte[] bytes, int start, int end) {
        int first = bytes[start] == '-' ? start + 1 : start;
        int point = Math.min(end, LongWords.find(bytes, first, end, POINTS));
        long digits = LongWords.digits(bytes, first, point, end);
        if (digits >= 0) {
            values.setNumber(row, first == start ? digits : -digits, Math.max(0, end - point - 1));
        }
        return digits >= 0;
    }

    private static boolean hasEscape(byte[] bytes, int start, int end) {
        return LongWords.find(bytes, start, end, BACKSLASHES) < end;
    }

    /** True only if writing the value's content gives the same bytes. An escape, an exponent and the sign of a zero do not last. */
    static boolean isWrittenAsItIs(byte[] bytes, int start, int end) {
        byte first = bytes[start];
        if (first == '"') {
            return !hasEscape(bytes, start, end);
        }
        return first > '9' || (!(first == '-' && bytes[start + 1] == '0') && !hasExponent(bytes, start, end));
    }

    private static boolean hasExponent(byte[] bytes, int start, int end) {
        boolean found = false;
        for (int i = start; i < end; i++) {
            found |= bytes[i] > '9';
        }
        return found;
    }
}
