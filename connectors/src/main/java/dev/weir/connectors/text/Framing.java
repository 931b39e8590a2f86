package dev.weir.connectors.text;

import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.Closeable;
import java.io.IOException;

/** Finds the boundaries of one record after another in a window, without decoding them. */
public abstract class Framing implements Closeable {
    protected final ByteWindow window;
    protected long offset;
    protected int start;
    protected int end;
    protected boolean ascii;

    protected Framing(ByteWindow window) {
        this.window = window;
    }

    /**
     * Moves to the next record, and returns false if there is none.
     *
     * @throws UserException if the record has no end, since there is then no way to tell where the following records start
     */
    public abstract boolean next() throws IOException;

    public final ByteWindow window() {
        return window;
    }

    /** The record's offset in the file. */
    public final long offset() {
        return offset;
    }

    public final int start() {
        return start;
    }

    public final int end() {
        return end;
    }

    /** @throws BadRecordException if the record has bytes that are not text */
    public final void requireText() {
        if (!ascii) {
            window.requireText(start, end);
        }
    }

    /** Returns the record as text. Call {@link #requireText} first. */
    public final Text text() {
        return new Text(window.bytes(), start, end - start);
    }

    /** Returns the record's text for a reject, with bytes that are not UTF-8 escaped. */
    public final Text raw() {
        return window.raw(start, end);
    }

    @Override
    public final void close() throws IOException {
        window.close();
    }
}
