package dev.weir.connectors.text;

import dev.weir.api.UserException;
import dev.weir.api.io.SplitReader;
import dev.weir.connectors.input.FileSplit;
import java.io.IOException;

/** Reads the records that a {@link Framing} finds in one split. */
public abstract class FramedReader implements SplitReader {
    private static final int BATCH_RECORDS = 4096;

    protected final Framing framing;
    private final FileSplit split;
    private final String file;

    protected FramedReader(Framing framing, FileSplit split) {
        this.framing = framing;
        this.split = split;
        this.file = split.file().id();
    }

    /** Hands the current record, or its reject, to the output. */
    protected abstract void readRecord(Output output) throws IOException;

    /** Hands the output the records that have been held back. */
    protected void flush(Output output) throws IOException {}

    @Override
    public final boolean read(Output output) throws IOException {
        boolean more;
        try {
            more = readRecords(output);
        } catch (UserException e) {
            // Emit the records before the faulty one first.
            flush(output);
            throw e;
        }
        flush(output);
        return more;
    }

    private boolean readRecords(Output output) throws IOException {
        for (int count = 0; count < BATCH_RECORDS; count++) {
            if (!framing.next()) {
                return false;
            }
            readRecord(output);
        }
        return true;
    }

    @Override
    public final long bytesRead() {
        return Math.min(split.bytes(), framing.window().offset() - split.start());
    }

    @Override
    public final String file() {
        return file;
    }

    @Override
    public long offset() {
        return framing.offset();
    }

    @Override
    public final void close() throws IOException {
        framing.close();
    }
}
