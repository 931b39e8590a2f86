package dev.weir.connectors.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.Compression;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Rejects;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A format whose file is a header, records and a footer. Each of the three is compressed on its own, so that parts can be joined without
 * decompressing them.
 */
public abstract class TextFormat implements RecordFormat {
    private static final long serialVersionUID = 1;
    private static final int BUFFER_BYTES = 256 << 10;

    private final byte[] header;
    private final byte[] between;
    private final byte[] footer;
    private final Text separator;
    private final Compression compression;

    /** @param between what stands between two records */
    protected TextFormat(String header, String between, String footer, Compression compression) throws IOException {
        this.compression = compression;
        this.header = compressed(header);
        this.between = compressed(between);
        this.footer = compressed(footer);
        this.separator = Text.of(between);
    }

    private byte[] compressed(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = text.isEmpty() ? bytes : compression.compress(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    /** Returns a function that creates the record writer for each batch. It is called once for each file. */
    protected abstract Function<Batch, RowWriter> records();

    @Override
    public final long leastMemory(Schema schema) {
        return compression == Compression.BZIP2 || compression == Compression.ZSTD ? 8 << 20 : 4 * BUFFER_BYTES;
    }

    @Override
    public final Writer open(Path file, Schema schema, long memory, Configuration configuration) throws IOException {
        FSDataOutputStream out = FileSystems.of(file, configuration).create(file, false);
        out.write(header);
        return compression == Compression.NONE ? new PlainWriter(out) : new FileWriter(out);
    }

    private final class PlainWriter extends FileWriter implements ExactWriter {
        PlainWriter(FSDataOutputStream out) throws IOException {
            super(out);
        }

        @Override
        public int writeWithin(long mostBytes, Batch batch, Rejects rejects) throws IOException {
            return write(batch, mostBytes - footer.length, rejects);
        }
    }

    private class FileWriter implements Writer {
        private final FSDataOutputStream out;
        private final OutputStream body;
        private final Function<Batch, RowWriter> records = records();
        private final ByteWriter buffer = new ByteWriter();
        private boolean holdsRecords;
        private boolean isFull;

        FileWriter(FSDataOutputStream out) throws IOException {
            this.out = out;
            this.body = compression.compress(org.apache.commons.io.output.CloseShieldOutputStream.wrap(out));
        }

        @Override
        public void write(Batch batch, Rejects rejects) throws IOException {
            int unused = write(batch, Long.MAX_VALUE, rejects);
        }

        final int write(Batch batch, long mostBytes, Rejects rejects) throws IOException {
            RowWriter record = records.apply(batch);
            int next = 0;
            while (next < batch.count() && !isFull) {
                next = fill(batch, next, mostBytes - bytes(), record, rejects);
                if (buffer.size() >= BUFFER_BYTES) {
                    flush();
                }
            }
            return next;
        }

        @Override
        public long bytes() {
            return out.getPos();
        }

        /**
         * Writes records until the buffer or the file is full, and returns the position in the selection of the first that was not written.
         */
        private int fill(Batch batch, int from, long room, RowWriter record, Rejects rejects) throws IOException {
            int[] rows = batch.selection().rows();
            int next = from;
            for (int count = batch.count(); next < count && buffer.size() < BUFFER_BYTES; next++) {
                int start = buffer.size();
                try {
                    if (holdsRecords && separator.length() > 0) {
                        buffer.write(separator);
                    }
                    record.write(rows[next], buffer);
                    if (buffer.size() > room && holdsRecords) {
                        buffer.truncate(start);
                        isFull = true;
                        break;
                    }
                    holdsRecords = true;
                } catch (BadRecordException e) {
                    buffer.truncate(start);
                    rejects.reject(batch, rows[next], e);
                } catch (UserException e) {
                    buffer.truncate(start);
                    rejects.fail(batch, rows[next], e);
                }
            }
            return next;
        }

        private void flush() throws IOException {
            body.write(buffer.array(), 0, buffer.size());
            buffer.clear();
        }

        @Override
        public void finish() throws IOException {
            flush();
            body.close();
            out.write(footer);
            out.close();
        }

        @Override
        public void close() throws IOException {
            try (out) {
                body.close();
            }
        }
    }

    @Override
    public final void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(whole, configuration);
        List<Concatenation.Part> bodies = new ArrayList<>();
        for (Path part : parts) {
            bodies.add(new Concatenation.Part(part, system.getFileStatus(part).getLen() - footer.length));
        }
        new Concatenation(header.length, between, footer).join(bodies, whole, configuration);
    }
}
