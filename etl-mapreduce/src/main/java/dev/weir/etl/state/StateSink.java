package dev.weir.etl.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Destroyable;
import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Writes a stage's state entries. A file holds the heading, the layout and the entries, each preceded by its length, and ends with -1 and a
 * CRC-32C.
 */
record StateSink(String path, String layout) implements FileSink {
    static final String HEADING = "weir state 1";

    @Override
    public Destination destination() {
        return new Destination(path, false, "", Mode.REPLACE, true);
    }

    @Override
    public EventWriter open(Parts parts, TaskContext task, Configuration configuration) throws IOException {
        return new Writer(parts.next(List.of()), configuration);
    }

    @Override
    public void writeEmpty(Path file, Configuration configuration) throws IOException {
        new Writer(file, configuration).finish();
    }

    @Override
    public void join(List<Path> parts, Path whole, Configuration configuration) {
        throw new UnsupportedOperationException("State is a folder");
    }

    private final class Writer implements EventWriter, Destroyable {
        private final CRC32C sum = new CRC32C();
        private final DataOutputStream out;

        Writer(Path file, Configuration configuration) throws IOException {
            out = new DataOutputStream(new CheckedOutputStream(
                    new BufferedOutputStream(FileSystems.of(file, configuration).create(file, false)), sum));
            add(HEADING.getBytes(UTF_8));
            add(layout.getBytes(UTF_8));
        }

        private void add(byte[] entry) throws IOException {
            out.writeInt(entry.length);
            out.write(entry);
        }

        @Override
        public void write(Event event) throws IOException {
            add((byte[]) requireNonNull(event.value(0)));
        }

        @Override
        public void finish() throws IOException {
            out.writeInt(-1);
            out.writeLong(sum.getValue());
            out.close();
        }

        @Override
        public void destroy() throws IOException {
            out.close();
        }
    }
}
