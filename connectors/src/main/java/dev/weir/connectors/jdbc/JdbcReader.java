package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.SplitReader;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one split. */
final class JdbcReader implements SplitReader {
    private static final int FETCHED_ROWS = 2000;

    private final SourceRows source;
    private final Dialect dialect;
    private final Schema schema;
    private final Set<String> guessedBooleans;
    private final Set<String> notBooleans = new HashSet<>();
    private final JdbcSource.Range range;
    private final @Nullable OverlapFilter filter;
    private final TaskContext task;
    private final Session session;
    private @Nullable ResultSet rows;
    private boolean complete;
    private long count;

    /**
     * @param complete whether the split was read to its end
     * @param notBooleans the columns that were wrongly guessed to hold booleans
     * @param seen what the filter of an incremental source saw
     */
    record Finding(boolean complete, Set<String> notBooleans, OverlapFilter.@Nullable Seen seen)
            implements Serializable {}

    JdbcReader(
            SourceRows source,
            JdbcSource.Reading reading,
            JdbcSource.Range range,
            @Nullable OverlapFilter filter,
            TaskContext task,
            Configuration configuration)
            throws IOException {
        this.source = source;
        this.dialect = source.database().dialect();
        this.schema = reading.schema();
        this.guessedBooleans = reading.booleans().guessed();
        this.range = range;
        this.filter = filter;
        this.task = task;
        try {
            this.session = source.database().open(Session.Purpose.READ, configuration);
        } catch (SQLException e) {
            throw source.database().failureInTask(e);
        }
    }

    private ResultSet start() throws SQLException {
        dialect.beginReading(session);
        if (range.useSnapshot() != null) {
            session.execute(range.useSnapshot());
        }
        ResultSet result = session.stream(range.query(), FETCHED_ROWS);
        List<String> names =
                session.columnsOf(result).stream().map(JdbcColumn::name).toList();
        // An incremental source selects one more column for its filter.
        if (!names.subList(0, names.size() - (filter == null ? 0 : 1)).equals(schema.names())) {
            throw new UserException("the columns of " + source.title() + " have changed during the run.");
        }
        return result;
    }

    @Override
    public boolean read(Output output) throws IOException {
        try {
            rows = rows == null ? start() : rows;
            for (int i = 0; i < FETCHED_ROWS; i++, count++) {
                if (!output.wantsRecords()) {
                    return false;
                } else if (!rows.next()) {
                    complete = notBooleans.isEmpty();
                    return false;
                }
                readRow(rows, output);
            }
            return true;
        } catch (SQLException e) {
            throw source.database().failureInTask(e);
        }
    }

    private void readRow(ResultSet row, Output output) throws SQLException, IOException {
        @Nullable Object[] values = new Object[schema.size()];
        BadRecordException fault = null;
        for (int slot = 0; slot < values.length; slot++) {
            try {
                values[slot] = dialect.get(row, slot + 1, source.columns().get(slot));
            } catch (BadRecordException e) {
                // Use the value's text in the row's fingerprint, so that the next run recognises the row and does not
                // reject it again.
                values[slot] = text(row, slot);
                fault = fault == null ? e.inField(schema.field(slot).name()) : fault;
            }
        }
        if (filter != null && !filter.isNew(values, row.getInt(values.length + 1))) {
            return;
        }
        for (int slot = 0; slot < values.length && fault == null; slot++) {
            try {
                values[slot] = Casts.EXACT.cast(
                        values[slot],
                        schema.field(slot).type(),
                        source.database().zone());
            } catch (BadRecordException e) {
                String name = schema.field(slot).name();
                if (guessedBooleans.contains(name)) {
                    notBooleans.add(name);
                    output.guessFailed();
                    return;
                }
                fault = e.inField(name);
            }
        }
        if (fault == null) {
            output.emit(new Event(schema.shape(), values, task.metadata()));
        } else {
            Map<String, @Nullable Object> raw = new LinkedHashMap<>();
            for (int slot = 0; slot < values.length; slot++) {
                raw.put(schema.field(slot).name(), text(row, slot));
            }
            output.reject(fault, JsonWriter.toText(raw));
        }
    }

    private static @Nullable Text text(ResultSet row, int slot) throws SQLException {
        String text = row.getString(slot + 1);
        return text == null ? null : Text.lenient(text);
    }

    @Override
    public long bytesRead() {
        return Math.min(range.bytes(), count * 16 * schema.size());
    }

    @Override
    public String file() {
        return source.title();
    }

    @Override
    public long offset() {
        return ((long) range.number() << 40) + count;
    }

    @Override
    public Serializable finding() {
        return new Finding(complete, notBooleans, filter == null ? null : filter.seen());
    }

    @Override
    public void close() throws IOException {
        try {
            if (complete) {
                session.close();
            } else {
                dialect.abandon(session);
            }
        } catch (SQLException e) {
            throw new IOException(source.database().failure(e).reason(), e);
        }
    }
}
