package dev.weir.connectors.jdbc;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that staged values have survived, for the columns whose behaviour the dialect cannot predict. It adds up the hashes of
 * each column's values as they are written, and again as they are read back, which takes no memory and needs no order.
 */
final class ReadBack {
    private static final int FETCHED_ROWS = 2000;
    private static final Set<String> PADDED = Set.of("char", "nchar", "character");

    private final TargetTable table;
    private final boolean[] checked;
    private final long[] written;

    ReadBack(TargetTable table, Dialect dialect) {
        this.table = table;
        this.checked = new boolean[table.columns().size()];
        this.written = new long[checked.length];
        for (int slot = 0; slot < checked.length; slot++) {
            checked[slot] = !dialect.isPredictable(table.columns().get(slot));
        }
    }

    void note(int slot, @Nullable Object value) {
        if (checked[slot]) {
            written[slot] += hash(value, table.columns().get(slot));
        }
    }

    /** @throws UserException if a column of the task attempt's rows reads back differently from how it was written */
    void verify(QualifiedName staging, String attempt, Session session) throws SQLException {
        int[] slots =
                IntStream.range(0, checked.length).filter(slot -> checked[slot]).toArray();
        if (slots.length == 0) {
            return;
        }
        List<JdbcColumn> columns =
                IntStream.of(slots).mapToObj(table.columns()::get).toList();
        String list = columns.stream()
                .map(column -> session.dialect().selected(table.quoted(column), column))
                .collect(Collectors.joining(", "));
        long[] read = new long[slots.length];
        session.dialect().beginReading(session);
        ResultSet row = session.stream(
                Sql.withTexts(
                        "select " + list + " from " + staging.sql() + " where " + StagingTables.ATTEMPT + " = ?",
                        attempt),
                FETCHED_ROWS);
        while (row.next()) {
            for (int i = 0; i < slots.length; i++) {
                read[i] += hash(value(row, i + 1, columns.get(i), session), columns.get(i));
            }
        }
        for (int i = 0; i < slots.length; i++) {
            if (read[i] != written[slots[i]]) {
                throw changed(columns.get(i));
            }
        }
    }

    private @Nullable Object value(ResultSet row, int position, JdbcColumn column, Session session)
            throws SQLException {
        try {
            return Casts.EXACT.cast(
                    session.dialect().get(row, position, column),
                    column.type(),
                    session.database().zone());
        } catch (BadRecordException e) {
            throw changed(column);
        }
    }

    /**
     * Hashes a value, ignoring trailing spaces in a fixed-width text column, since standard SQL pads those. MariaDB strips the spaces
     * instead; its type names include a size, so they are not in {@link #PADDED} and the loss is detected.
     */
    private static long hash(@Nullable Object value, JdbcColumn column) {
        return Hashes.of(
                value instanceof Text text && PADDED.contains(column.typeName())
                        ? Text.of(text.toString().replaceFirst(" +$", ""))
                        : value);
    }

    private UserException changed(JdbcColumn column) {
        return new UserException(
                table.name().simpleName() + " cannot hold a value: the column \"" + column.name() + "\", of the type "
                        + column.typeName()
                        + ", read back otherwise than it was written. It may round, cut, pad or respell values."
                        + " Give the column another type, or put the values into its form first.");
    }
}
