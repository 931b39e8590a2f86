package dev.weir.connectors.text;

import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.Closeable;
import java.io.IOException;

/** Finds one record after another in a window, as a stretch of its bytes. */
public abstract class Framing implements Closeable {
    protected final ByteWindow window;
    protected long offset;
    protected int start;
    protected int end;
    protected boolean ascii;

    protected Framing(ByteWindow window) {
        this.window = window;
    }

    /** @throws UserException if the next record has no end, since nobody can tell how many it has swallowed */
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

    /** The record, once it is known to be text. */
    public final Text text() {
        return new Text(window.bytes(), start, end - start);
    }

    /** The record for a reject. */
    public final Text raw() {
        return window.raw(start, end);
    }

    @Override
    public final void close() throws IOException {
        window.close();
    }
}
