package dev.weir.transforms.table;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Keyed records on the task's local disk: written once, then read any number of times as one bucket. */
public final class SpillFile implements Closeable {
    private static final int BUFFER_BYTES = 32 << 10;

    private final TaskContext task;
    private final java.nio.file.Path file;
    private final DataOutputStream out;
    private @Nullable DataInputStream in;
    private long count;

    public SpillFile(TaskContext task) throws IOException {
        this.task = task;
        file = task.temporaryFile();
        out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES));
    }

    public void add(int input, ByteReader key, ByteReader value) throws IOException {
        out.writeLong((long) key.remaining() << 32 | value.remaining());
        out.writeByte(input);
        out.write(key.array(), key.position(), key.remaining());
        out.write(value.array(), value.position(), value.remaining());
        count++;
    }

    /** Finishes writing, and returns a cursor that is already positioned in the file's only bucket. Any earlier cursor is closed. */
    public Records read() throws IOException {
        closeStreams();
        in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES));
        return new Cursor(in, count);
    }

    private void closeStreams() throws IOException {
        out.close();
        if (in != null) {
            in.close();
        }
    }

    @Override
    public void close() throws IOException {
        closeStreams();
        Files.deleteIfExists(file);
    }

    private final class Cursor implements Records {
        private final DataInputStream in;
        private final ByteWriter buffer = new ByteWriter();
        private final ByteReader key = new ByteReader();
        private final ByteReader value = new ByteReader();
        private long left;

        Cursor(DataInputStream in, long count) {
            this.in = in;
            this.left = count;
        }

        @Override
        public boolean nextBucket() {
            return false;
        }

        @Override
        public boolean next() throws IOException {
            if (left == 0) {
                return false;
            }
            left--;
            long lengths = in.readLong();
            int valueStart = 1 + (int) (lengths >>> 32);
            buffer.clear();
            buffer.extend(valueStart + (int) lengths);
            in.readFully(buffer.array(), 0, buffer.size());
            task.progress(buffer.size());
            key.reset(buffer.array(), 1, valueStart);
            value.reset(buffer.array(), valueStart, buffer.size());
            return true;
        }

        @Override
        public int input() {
            return buffer.array()[0];
        }

        @Override
        public ByteReader key() {
            return key;
        }

        @Override
        public ByteReader value() {
            return value;
        }
    }
}
