package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.values.convert.Values;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Moves staged rows into a table, in the open transaction.
 *
 * @param title the table's name as the user wrote it
 * @param staged a subquery of the rows, which is called {@code staged}
 */
record RowTransfer(Session session, String title, TargetTable target, String staged) {
    void append() throws SQLException {
        requireAllStored(session.update(insert()));
    }

    void replace() throws SQLException {
        Optional<String> objection = session.dialect().whyNotEmptied(session, target.name());
        if (objection.isPresent()) {
            throw new UserException(
                    "will not replace " + title + ", since " + objection.get() + ". Use `mode: upsert`.");
        }
        session.execute("delete from " + target.name().sql());
        append();
    }

    void upsert() throws SQLException {
        Dialect.Upserting dialect = (Dialect.Upserting) session.dialect();
        requireDistinctKeys();
        if (!target.exists()) {
            append();
            return;
        }
        List<String> conditions = new ArrayList<>();
        for (JdbcColumn key : target.keyColumns()) {
            conditions.add(dialect.sameKey(session, target.name(), key, staged));
        }
        String sameKeys = String.join(" and ", conditions);
        List<String> others = target.columns().stream()
                .filter(column -> !target.keyColumns().contains(column))
                .map(target::quoted)
                .toList();
        String insertNew = insert() + " where not exists (select 1 from "
                + target.name().sql() + " as present where " + sameKeys + ")";
        if (others.isEmpty()) {
            // There is nothing to update, so the rows that are there already are not counted.
            session.update(insertNew);
        } else {
            long updated = session.update(dialect.update(target.name(), staged, others, sameKeys));
            requireAllStored(updated + session.update(insertNew));
        }
    }

    private String insert() {
        return "insert into " + target.name().sql() + " (" + target.columnList() + ") select " + target.columnList()
                + " from " + staged;
    }

    private void requireDistinctKeys() throws SQLException {
        String keys = target.keyColumns().stream()
                .map(key -> session.dialect().selected(target.quoted(key), key))
                .collect(Collectors.joining(", "));
        List<List<@Nullable Object>> repeated = session.rows(
                new Sql("select " + keys + " from " + staged + " group by " + target.keyList()
                        + " having count(*) > 1"),
                1,
                target.keyColumns());
        if (!repeated.isEmpty()) {
            throw new UserException("gets several records with the keys " + Values.describe(repeated.get(0))
                    + ", and cannot tell which to keep. Put a `dedup` stage first, on a stream with `emit: changed`.");
        }
    }

    /** Fails if the table stored fewer rows than were staged. A conflict clause or a collation can make it skip rows with no error. */
    private void requireAllStored(long stored) throws SQLException {
        long wanted = session.count(new Sql("select count(*) from " + staged));
        if (stored < wanted && session.dialect().countsStoredRows(session, target.name())) {
            throw new UserException("has " + wanted + " records, and " + title + " would keep only " + stored
                    + ": a conflict clause or a collation takes some for others.");
        }
    }
}
