package dev.weir.connectors.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.value.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.List;

/**
 * A sliding buffer over a file's bytes. Each refill allocates a new array, so text that points into an old one stays valid. A line feed
 * lies just past the limit, with room for 64 bytes after it, so scanners need no bounds test.
 */
public final class ByteWindow implements Closeable {
    /** The replacement for bytes that cannot be decoded in a file's encoding. U+FFFF is a noncharacter, so real text lacks it. */
    public static final String UNDECODED = "\uFFFF";

    private static final int FIRST_READ_BYTES = 16 << 10;
    private static final int READ_BYTES = 256 << 10;
    private static final int PADDING = 1 + 64;

    private final InputStream in;

    private final boolean recoded;
    private final CharsetDecoder checker = UTF_8.newDecoder();
    private byte[] bytes = {};
    private long base;
    private int position;
    private int limit;
    private boolean ended;

    public ByteWindow(InputStream in, long offset, boolean recoded) {
        this.in = in;
        this.base = offset;

        this.recoded = recoded;
    }

    /** A window on the whole of a text. */
    public static ByteWindow of(Text text) {
        return of(List.of(text));
    }

    /** Returns a window on one or more texts, joined with line feeds. */
    public static ByteWindow of(List<Text> texts) {
        int length = 0;
        for (Text text : texts) {
            length += text.length() + 1;
        }
        ByteWindow window = new ByteWindow(InputStream.nullInputStream(), 0, false);
        window.limit = length - 1;
        window.bytes = new byte[window.limit + PADDING];
        int at = 0;
        for (Text text : texts) {
            System.arraycopy(text.bytes(), text.offset(), window.bytes, at, text.length());
            at += text.length();
            window.bytes[at++] = '\n';
        }
        window.ended = true;
        return window;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int position() {
        return position;
    }

    public int limit() {
        return limit;
    }

    /** Whether the limit is the end of the file. */
    public boolean ended() {
        return ended;
    }

    /** The position's offset in the file. */
    public long offset() {
        return base + position;
    }

    /** Restricts the window to one of the texts that were passed to {@link #of(List)}. */
    public void narrow(int start, int end) {
        position = start;
        limit = end;
    }

    /** Returns the largest limit that the current array allows. */
    public int capacity() {
        return bytes.length - PADDING;
    }

    public void moveTo(int next) {
        position = next;
    }

    /** Whether a byte is left, reading more if need be. */
    public boolean hasMore() throws IOException {
        return position < limit || (!ended && refill() && position < limit);
    }

    /** The next byte, or -1 at the end. */
    public int take() throws IOException {
        return hasMore() ? bytes[position++] & 0xFF : -1;
    }

    /**
     * Reads more input into a new array, keeping the bytes after the position. Returns false, and reads nothing, if those bytes already
     * exceed the limit on a record's size.
     */
    public boolean refill() throws IOException {
        int kept = limit - position;
        if (kept > Limits.RECORD_BYTES) {
            return false;
        }
        int capacity = Math.min(
                Limits.RECORD_BYTES + 2,
                Math.max(2 * kept, Math.min(READ_BYTES, Math.max(FIRST_READ_BYTES, 2 * limit))));
        byte[] next = new byte[capacity + PADDING];
        System.arraycopy(bytes, position, next, 0, kept);
        base += position;
        position = 0;
        limit = kept + in.readNBytes(next, kept, capacity - kept);
        ended = limit < capacity;
        next[limit] = '\n';
        bytes = next;
        return true;
    }

    /** @throws BadRecordException if the range holds bytes that are not valid in the file's encoding */
    public void requireText(int start, int end) {
        try {
            java.nio.CharBuffer text = checker.decode(ByteBuffer.wrap(bytes, start, end - start));
            if (!recoded || !text.toString().contains(UNDECODED)) {
                return;
            }
        } catch (CharacterCodingException e) {
            throw new BadRecordException(
                    "encoding", "it is not UTF-8 text. Name the file's encoding, as in `encoding: windows-1252`");
        }
        throw new BadRecordException("encoding", "it has bytes that mean nothing in the `encoding` that was given");
    }

    /** Returns a range as text for a rejected record. Bytes that are not UTF-8 are escaped, as {@code \xE9}, so none is lost. */
    public Text raw(int start, int end) {
        return raw(bytes, start, end);
    }

    /** Returns a range of one of the window's earlier arrays as text, escaping the bytes that are not UTF-8. */
    public Text raw(byte[] array, int start, int end) {
        ByteBuffer source = ByteBuffer.wrap(array, start, end - start);
        java.nio.CharBuffer text = java.nio.CharBuffer.allocate(4 * (end - start));
        checker.reset();
        while (checker.decode(source, text, true).isError()) {
            text.put("\\x").put(HexFormat.of().withUpperCase().toHexDigits(source.get()));
        }
        return Text.of(text.flip().toString());
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
