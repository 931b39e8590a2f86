package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.Destroyable;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonValues;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts one task attempt's rows into a staging table, a batch at a time. */
final class StagingWriter implements EventWriter, Destroyable {
    private static final int BATCH_ROWS = 2000;
    private static final int BATCH_BYTES = 8 << 20;

    private final JdbcSink sink;
    private final List<JdbcColumn> columns;
    private final String attempt;
    private final QualifiedName staging;
    private final Session session;
    private final Dialect dialect;
    private final PreparedStatement insert;
    private final ReadBack readBack;
    private int rows;
    private long bytes;

    StagingWriter(JdbcSink sink, TargetTable target, QualifiedName staging, String attempt, Session session)
            throws SQLException {
        this.sink = sink;
        this.columns = target.columns();
        this.attempt = attempt;
        this.staging = staging;
        this.session = session;
        this.dialect = session.dialect();
        this.insert = session.prepare(new Sql("insert into " + staging.sql() + " (" + target.columnList() + ", "
                + StagingTables.ATTEMPT + ") values (" + "?, ".repeat(columns.size()) + "?)"));
        this.readBack = new ReadBack(target, dialect);
    }

    @Override
    public void write(Event event) throws IOException {
        try {
            for (int slot = 0; slot < columns.size(); slot++) {
                set(slot, event.value(slot));
            }
            insert.setString(columns.size() + 1, attempt);
            insert.addBatch();
            if (++rows == BATCH_ROWS || bytes > BATCH_BYTES) {
                flush();
            }
        } catch (SQLException e) {
            throw sink.database().failureInTask(e);
        }
    }

    private void set(int slot, @Nullable Object value) throws SQLException {
        JdbcColumn column = columns.get(slot);
        bytes += value instanceof Text text
                ? text.length()
                : value instanceof byte[] raw ? raw.length : value instanceof Map || value instanceof List ? 1024 : 16;
        try {
            if (value == null && sink.keys().contains(slot)) {
                throw new BadRecordException("key", "a key cannot be null");
            }
            // A field of text that goes to a column of JSON holds JSON, as it would in SQL.
            boolean json = column.isJson() && sink.fields().field(slot).type().is(Type.Kind.STRING);
            Object stored = dialect.toStored(
                    json && value instanceof Text text ? JsonValues.parse(text) : value,
                    column,
                    sink.database().zone());
            dialect.bindStored(insert, slot + 1, stored, column);
            readBack.note(slot, stored);
        } catch (BadRecordException e) {
            throw new UserException(
                    sink.table() + " cannot hold a value: "
                            + e.inField(column.name()).reason() + ".",
                    e);
        }
    }

    /** Commits the pending batch as a transaction of its own, so that no task holds a lock between batches. */
    private void flush() throws SQLException {
        session.connection().setAutoCommit(false);
        insert.executeBatch();
        session.connection().setAutoCommit(true);
        rows = 0;
        bytes = 0;
    }

    @Override
    public void finish() throws IOException {
        try {
            flush();
            readBack.verify(staging, attempt, session);
        } catch (SQLException e) {
            throw sink.database().failureInTask(e);
        }
    }

    @Override
    public void destroy() throws IOException {
        try {
            session.close();
        } catch (SQLException e) {
            throw new IOException(sink.database().failure(e).reason(), e);
        }
    }
}
