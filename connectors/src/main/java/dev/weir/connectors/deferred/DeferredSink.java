package dev.weir.connectors.deferred;

import dev.weir.api.Destroyable;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.values.codec.RowCodec;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/**
 * A sink whose writes cannot be undone. Tasks only check the records and store them in the staging folder. At commit, the driver delivers
 * the records of the successful task attempts.
 */
public interface DeferredSink extends Sink {
    Schema fields();

    /** Looks at each record in a task, so that one which cannot be written fails the run while nothing has changed. */
    interface Check {
        /** Returns whether to store the record. {@code stored} is how many records this writer has stored so far. */
        boolean keeps(Event event, long stored);
    }

    Check checker(Staging staging, TaskContext task) throws IOException;

    /** Opens the writer that delivers the stored records. It is called in the driver, and the writer may be {@link Destroyable}. */
    EventWriter deliver(Staging staging, Consumer<String> notes) throws IOException;

    private RowCodec rows() {
        return RowCodec.ofAll(fields(), EventMetadata.at(Instant.EPOCH));
    }

    @Override
    default EventWriter open(Staging staging, String attempt, TaskContext task) throws IOException {
        Check check = checker(staging, task);
        DataOutputStream out =
                FileSystems.of(staging.folder(), staging.configuration()).create(new Path(staging.folder(), attempt));
        RowCodec rows = RowCodec.ofAll(fields(), task.metadata());
        ByteWriter row = new ByteWriter();
        class Storing implements EventWriter, Destroyable {
            private long stored;

            @Override
            public void write(Event event) throws IOException {
                if (check.keeps(event, stored)) {
                    stored++;
                    row.clear();
                    rows.write(event, row);
                    out.writeInt(row.size());
                    out.write(row.array(), 0, row.size());
                }
            }

            @Override
            public void finish() throws IOException {
                out.writeInt(0);
            }

            @Override
            public void destroy() throws IOException {
                out.close();
            }
        }
        return new Storing();
    }

    @Override
    default void commit(Staging staging, List<String> attempts, Consumer<String> notes) throws IOException {
        RowCodec rows = rows();
        EventWriter writer = deliver(staging, notes);
        try (Closeable unused = writer instanceof Destroyable resource ? resource::destroy : () -> {}) {
            for (String attempt : attempts) {
                try (DataInputStream in = FileSystems.of(staging.folder(), staging.configuration())
                        .open(new Path(staging.folder(), attempt))) {
                    for (int length = in.readInt(); length > 0; length = in.readInt()) {
                        byte[] row = new byte[length];
                        in.readFully(row);
                        writer.write(rows.read(ByteReader.of(row), fields().shape()));
                    }
                }
            }
            writer.finish();
        }
    }
}
