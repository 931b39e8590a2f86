package dev.weir.expressions.text;

import dev.weir.api.codec.Bytes;
import dev.weir.api.value.Text;

/** Measures, cuts and searches a text without decoding it. An offset counts bytes from the text's start. */
public final class Utf8 {

    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Utf8() {}

    private static boolean startsCharacter(byte next) {
        return next >= (byte) 0xC0;
    }

    /** How many characters come before an offset. */
    public static int characters(Text text, int offset) {
        byte[] bytes = text.bytes();
        int continuations = 0;
        int end = text.offset() + offset;
        for (int at = afterAscii(bytes, text.offset(), end); at < end; at++) {
            continuations += (bytes[at] - (byte) 0xC0) >>> 31;
        }
        return offset - continuations;
    }

    public static int characters(Text text) {
        return characters(text, text.length());
    }

    /** The offset so many characters after another, or else the text's end. */
    public static int forward(Text text, int offset, int characters) {
        byte[] bytes = text.bytes();
        int end = text.offset() + text.length();
        int start = text.offset() + offset;
        int at = afterAscii(bytes, start, start + Math.max(0, Math.min(characters, end - start)));
        for (int left = characters - (at - start); left > 0 && at < end; left--) {
            do {
                at++;
            } while (at < end && !startsCharacter(bytes[at]));
        }
        return at - text.offset();
    }

    /** The offset so many characters before another, or else 0. */
    public static int back(Text text, int offset, int characters) {
        int at = offset;
        for (int left = characters; left > 0 && at > 0; left--) {
            do {
                at--;
            } while (!startsCharacter(text.bytes()[text.offset() + at]));
        }
        return at;
    }

    /** The part between two offsets, which shares the text's bytes. */
    public static Text between(Text text, int from, int to) {
        return new Text(text.bytes(), text.offset() + from, to - from);
    }

    /** The characters from one position, counted from 0, up to another. Either may lie outside the text. */
    public static Text slice(Text text, int from, int to) {
        int start = forward(text, 0, from);
        return between(text, start, to <= from ? start : forward(text, start, to - Math.max(0, from)));
    }

    /** Whether the part occurs at this offset, which may lie outside the text. */
    public static boolean occursAt(Text text, Text part, int offset) {
        if (offset < 0 || offset > text.length() - part.length()) {
            return false;
        }
        for (int i = 0; i < part.length(); i++) {
            if (text.bytes()[text.offset() + offset + i] != part.bytes()[part.offset() + i]) {
                return false;
            }
        }
        return true;
    }

    /** The first offset, from the given one on, at which the part occurs, or else -1. */
    public static int indexOf(Text text, Text part, int from) {
        if (part.length() == 0) {
            return from;
        }
        byte[] bytes = text.bytes();
        int span = part.length() - 1;
        byte first = part.bytes()[part.offset()];
        byte last = part.bytes()[part.offset() + span];
        int end = text.offset() + text.length() - span;
        int at = text.offset() + from;
        // Test eight start positions at once, each by its first and last byte, since a false start costs a mispredicted
        // branch.
        while (at < end && at + span <= bytes.length - Long.BYTES) {
            long differences = (Bytes.word(bytes, at) ^ ((first & 0xFF) * ONES))
                    | (Bytes.word(bytes, at + span) ^ ((last & 0xFF) * ONES));
            int skipped = Long.numberOfTrailingZeros((differences - ONES) & ~differences & HIGH_BITS) >>> 3;
            at += skipped;
            if (skipped < Long.BYTES) {
                if (at < end && (span < 2 || occursAt(text, part, at - text.offset()))) {
                    return at - text.offset();
                }
                at++;
            }
        }
        for (; at < end; at++) {
            if (bytes[at] == first && occursAt(text, part, at - text.offset())) {
                return at - text.offset();
            }
        }
        return -1;
    }

    public static boolean isAscii(Text text) {
        int end = text.offset() + text.length();
        return afterAscii(text.bytes(), text.offset(), end) == end;
    }

    /** The position of the first byte that is not ASCII, or else the end. */
    private static int afterAscii(byte[] bytes, int start, int end) {
        int at = start;
        for (; at < end && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long high = Bytes.word(bytes, at) & HIGH_BITS;
            if (high != 0) {
                return Math.min(end, at + (Long.numberOfTrailingZeros(high) >>> 3));
            }
        }
        while (at < end && bytes[at] >= 0) {
            at++;
        }
        return Math.min(at, end);
    }

    /** A copy with each occurrence of an ASCII character replaced by another, or left out if that is empty. It has no branches. */
    public static Text replaceAscii(Text text, Text old, Text replacement) {
        byte unwanted = old.bytes()[old.offset()];
        int change = replacement.length() == 0 ? 0 : unwanted ^ replacement.bytes()[replacement.offset()];
        int lost = 1 - replacement.length();
        byte[] bytes = text.bytes();
        byte[] changed = new byte[text.length()];
        int size = 0;
        for (int at = text.offset(); at < text.offset() + changed.length; at++) {
            int isUnwanted = (((bytes[at] ^ unwanted) & 0xFF) - 1) >> 31;
            changed[size] = (byte) (bytes[at] ^ (change & isUnwanted));
            size += 1 - (lost & isUnwanted);
        }
        return new Text(changed, 0, size);
    }

    /** A copy in which the letters from A to Z are in lower or in upper case. Other characters stay as they are. */
    public static Text withAsciiCase(Text text, boolean lower) {
        int firstChanged = lower ? 'A' : 'a';
        byte[] bytes = text.bytes();
        byte[] changed = new byte[text.length()];
        for (int i = 0; i < changed.length; i++) {
            int next = bytes[text.offset() + i];
            int isLetter = ((firstChanged - 1 - next) & (next - firstChanged - 26)) >>> 31;
            changed[i] = (byte) (next ^ isLetter << 5);
        }
        return new Text(changed, 0, changed.length);
    }
}
