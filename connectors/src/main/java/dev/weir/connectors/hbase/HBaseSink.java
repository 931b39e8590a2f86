package dev.weir.connectors.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.connectors.deferred.DeferredSink;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/** Writes rows from the driver, in batches. */
record HBaseSink(HBaseLayout layout) implements DeferredSink {
    private static final int BATCH_ROWS = 5000;
    private static final int BATCH_BYTES = 8 << 20;

    /** HBase's default limit on the size of a cell. */
    private static final int MAX_CELL_BYTES = 10_000_000;

    /** The qualifier of an empty cell that is written when all of a row's fields are null, since HBase has no rows without cells. */
    private static final byte[] PLACEHOLDER = "_weir".getBytes(UTF_8);

    @Override
    public Schema fields() {
        return layout.fields();
    }

    @Override
    public void prepare(Staging staging) throws IOException {
        try (Connection connection = layout.connect(staging.configuration())) {
            layout.requireTable(connection);
        }
    }

    private byte @Nullable [] bytes(Event event, int slot) {
        Object value = event.value(slot);
        return value == null
                ? null
                : layout.encoding().encode(value, fields().field(slot).type());
    }

    @Override
    public Check checker(Staging staging, TaskContext task) {
        return (event, stored) -> fits(event);
    }

    private boolean fits(Event event) {
        byte[] key = bytes(event, layout.key());
        // The client looks a row's region up by the table's name, the key and a suffix, which together must fit in a
        // key.
        int most = Short.MAX_VALUE - layout.name().getName().length - 16;
        if (key == null || key.length == 0 || key.length > most) {
            throw new UserException("a row's key has 1 to " + most + " bytes, and cannot be "
                    + Values.describe(event.value(layout.key())) + ".");
        }
        for (int slot : layout.columns().keySet()) {
            byte[] cell = bytes(event, slot);
            if (cell != null && cell.length > MAX_CELL_BYTES) {
                throw new UserException(
                        "\"" + fields().field(slot).name() + "\" is larger than HBase's limit for a cell.");
            }
        }
        return true;
    }

    @Override
    public EventWriter deliver(Staging staging, Consumer<String> notes) throws IOException {
        return new Batches(layout.connect(staging.configuration()));
    }

    private final class Batches implements EventWriter, Destroyable {
        private final Connection connection;
        private final Map<ByteBuffer, RowMutations> rows = new LinkedHashMap<>();
        private long bytes;

        Batches(Connection connection) {
            this.connection = connection;
        }

        @Override
        public void write(Event event) throws IOException {
            byte[] key = requireNonNull(bytes(event, layout.key()));
            Put put = new Put(key);
            Delete delete = new Delete(key);
            layout.columns().forEach((slot, column) -> {
                byte[] cell = bytes(event, slot);
                if (cell == null) {
                    delete.addColumns(column.familyBytes(), column.qualifierBytes());
                } else {
                    put.addColumn(column.familyBytes(), column.qualifierBytes(), cell);
                }
            });
            if (put.isEmpty()) {
                put.addColumn(layout.families().iterator().next().getBytes(UTF_8), PLACEHOLDER, new byte[0]);
            }
            // Leave out a Delete that names no column, since it would delete the whole row.
            rows.put(ByteBuffer.wrap(key), RowMutations.of(delete.isEmpty() ? List.of(put) : List.of(put, delete)));
            bytes += put.heapSize();
            if (rows.size() == BATCH_ROWS || bytes > BATCH_BYTES) {
                finish();
            }
        }

        @Override
        public void finish() throws IOException {
            // Send a row with no deletes as a plain Put, which HBase applies in bulk. It applies RowMutations one row
            // at a time.
            List<Row> actions = rows.values().stream()
                    .<Row>map(row ->
                            row.getMutations().size() == 1 ? row.getMutations().get(0) : row)
                    .toList();
            try (Table table = connection.getTable(layout.name())) {
                table.batch(actions, new Object[actions.size()]);
                // A delete marker hides later writes with the same timestamp, so wait for the next millisecond.
                Thread.sleep(2);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("Interrupted while writing to HBase");
            }
            rows.clear();
            bytes = 0;
        }

        @Override
        public void destroy() throws IOException {
            connection.close();
        }
    }
}
