package dev.weir.api.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Immutable text, held as valid UTF-8. It may be a slice of a reader's buffer, so that text which is only passed on is
 * never decoded or copied. The order is that of code points.
 */
public final class Text implements Comparable<Text>, Serializable {
    public static final Text EMPTY = new Text(new byte[0], 0, 0);

    private static final long serialVersionUID = 1;

    private final byte[] bytes;
    private final int offset;
    private final int length;

    /** Shares the bytes, which must be valid UTF-8 and must never change. */
    public Text(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
    }

    /**
     * Encodes a string as UTF-8.
     *
     * @throws BadRecordException if the string holds half of a surrogate pair, which UTF-8 cannot encode
     */
    public static Text of(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                throw new BadRecordException(
                        "encoding", "a text holds half of a surrogate pair, which is no character");
            }
        }
        return lenient(text);
    }

    /**
     * Encodes a string as UTF-8, and replaces half of a surrogate pair with a question mark. Use it for messages, which may quote a value
     * that was cut in the middle of a character.
     */
    public static Text lenient(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Text(bytes, 0, bytes.length);
    }

    /** The shared array, for reading only. */
    public byte[] bytes() {
        return bytes;
    }

    public int offset() {
        return offset;
    }

    /** Returns the length of the text in bytes. */
    public int length() {
        return length;
    }

    /**
     * Returns an equal text whose array holds nothing else. Use it before keeping a text, so that a reader's whole buffer is not kept too.
     */
    public Text compact() {
        return length == bytes.length ? this : new Text(Arrays.copyOfRange(bytes, offset, offset + length), 0, length);
    }

    @Override
    public int compareTo(Text other) {
        return Arrays.compareUnsigned(
                bytes, offset, offset + length, other.bytes, other.offset, other.offset + other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Text text && length == text.length && compareTo(text) == 0;
    }

    @Override
    public int hashCode() {
        return ByteBuffer.wrap(bytes, offset, length).hashCode();
    }

    @Override
    public String toString() {
        return new String(bytes, offset, length, UTF_8);
    }
}
