package dev.weir.etl.shuffle;

import dev.weir.api.io.FileSystems;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.jspecify.annotations.Nullable;

/** Stores frames for a later job, in files small enough to be one split each.  */
public final class FrameWriter implements Frames, Closeable {
    private static final long FILE_BYTES = 64 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private final FileSystem system;
    private final Path prefix;
    private @Nullable DataOutputStream out;
    private int files;

    /**
     * @param prefix the start of each file's path, to which the file's number is added
     */
    public FrameWriter(Path prefix, Configuration configuration) throws IOException {
        this.system = FileSystems.of(prefix, configuration);
        this.prefix = prefix;
    }

    @Override
    public void write(BytesWritable key, BytesWritable value) throws IOException {
        if (out == null) {
            out = new DataOutputStream(
                    new BufferedOutputStream(system.create(prefix.suffix("-" + files++), false), BUFFER_BYTES));
        }
        DataOutputStream file = out;
        file.writeBoolean(true);
        key.write(file);
        value.write(file);
        if (file.size() >= FILE_BYTES) {
            close();
        }
    }

    @Override
    public void close() throws IOException {
        if (out != null) {
            try (DataOutputStream file = out) {
                out = null;
                // The end marker makes a truncated file an error, where it would otherwise just give fewer records.
                file.writeBoolean(false);
            }
        }
    }
}
