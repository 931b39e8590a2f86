package dev.weir.connectors.write;

import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.Selection;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes one file after another, each within a size. A file has at least one record, however large that is. */
final class RollingWriter implements RecordFormat.Writer {
    /** The share of a file that is kept free for its footer, and for what a compressor still holds. */
    private static final double SPARE = 0.1;

    private final Opener opener;
    private final int fields;
    private final long mostBytes;
    private RecordFormat.@Nullable Writer file;
    private long earlierBytes;

    /** The size of the open file when it was last seen to grow. {@code pending} is the estimated size of the values written since. */
    private long flushed;

    private long pending;

    interface Opener {
        RecordFormat.Writer open() throws IOException;
    }

    /** @param fields how many of a batch's first columns the files hold */
    RollingWriter(Opener opener, int fields, long mostBytes) {
        this.opener = opener;
        this.fields = fields;
        this.mostBytes = mostBytes;
    }

    @Override
    public void write(Batch batch, Rejects rejects) throws IOException {
        for (Batch rest = batch; rest.count() > 0; ) {
            boolean isNew = file == null;
            file = file == null ? opener.open() : file;
            int written = file instanceof RecordFormat.ExactWriter exact
                    ? exact.writeWithin(mostBytes, rest, rejects)
                    : writeByEstimate(file, isNew, rest, rejects);
            if (written == rest.count()) {
                return;
            } else if (written == 0) {
                finish();
            }
            rest = rest.select(rest.selection().between(rest.selection().rows()[written], rest.size()));
        }
    }

    /**
     * Writes some of the batch's first rows that are estimated to fit, and returns their number. Buffered data counts at its uncompressed
     * size.
     */
    private int writeByEstimate(RecordFormat.Writer writer, boolean isNew, Batch batch, Rejects rejects)
            throws IOException {
        if (isNew || writer.bytes() != flushed) {
            flushed = writer.bytes();
            pending = 0;
        }
        for (int count = batch.count(); count > 0; count /= 2) {
            Selection first = new Selection(batch.selection().rows(), count);
            long size = ValueSizes.of(batch, fields, first);
            if (flushed + pending + size <= mostBytes * (1 - SPARE) || (isNew && count == 1)) {
                writer.write(batch.select(first), rejects);
                pending += size;
                return count;
            }
        }
        return 0;
    }

    @Override
    public long bytes() throws IOException {
        return earlierBytes + (file == null ? 0 : file.bytes());
    }

    @Override
    public void finish() throws IOException {
        if (file != null) {
            earlierBytes = bytes();
            file.finish();
            file = null;
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
