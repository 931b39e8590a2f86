package dev.weir.connectors.json;

import dev.weir.connectors.bytes.LongWords;
import dev.weir.values.batch.VectorBuilder;

/** Reads common spellings of strings and numbers in validated JSON. The array must have eight spare bytes after the value. */
final class JsonScalars {
    private static final int LONG_DIGITS = 18;
    private static final long BACKSLASHES = LongWords.repeat('\\');
    private static final long POINTS = LongWords.repeat('.');

    private JsonScalars() {}

    /** Sets a row's value without boxing, and returns whether it could. It can for a string with no escape, and for a short number. */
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

    /**
     * Returns true only if decoding and writing the value gives the same bytes. Escapes, exponents and the sign of a zero may not survive.
     */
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
