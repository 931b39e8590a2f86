package dev.weir.connectors.jdbc;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The permanent record of which work has been added to which table. It lies in the target's schema, and has a row for each
 * {@link dev.weir.api.io.Receipts.Work} that a table holds.
 *
 * @param target the simple name of the table whose receipts this reads and writes
 */
record ReceiptTable(Session session, QualifiedName name, String target) {
    private static final Schema FIELDS = Schema.of(new TreeMap<>(Map.of("target", Type.STRING, "work", Type.STRING)));

    static ReceiptTable of(QualifiedName target, Session session) throws SQLException {
        Dialect dialect = session.dialect();
        return new ReceiptTable(
                session, target.sibling(dialect.receiptTable(session)), dialect.canonicalName(target.simpleName()));
    }

    void createIfMissing() throws SQLException {
        try {
            if (!session.exists(name)) {
                session.execute(TargetTable.planned(name, FIELDS, List.of(0, 1), session)
                        .create(session.dialect()));
            }
        } catch (SQLException e) {
            // Another run may have created it at the same moment.
            if (!session.exists(name)) {
                throw e;
            }
        }
    }

    boolean has(String workId) throws SQLException {
        return session.exists(name) && session.hasRows(Sql.of("select 1", receiptOf(workId)));
    }

    /** The ids of all the work that is recorded for the table. */
    List<String> all() throws SQLException {
        return session.exists(name) ? session.texts(Sql.of("select " + workColumn(), receipts())) : List.of();
    }

    /** Adds a receipt. Where a dialect has no locks, the primary key fails the second of two runs that add the same work at once. */
    void add(String workId) throws SQLException {
        session.execute(Sql.withTexts("insert into " + name.sql() + " values (?, ?)", target, workId));
    }

    void remove(List<String> workIds) throws SQLException {
        for (String workId : workIds) {
            session.execute(Sql.of("delete", receiptOf(workId)));
        }
    }

    private Sql receipts() {
        return Sql.withTexts(" from " + name.sql() + " where " + name.names().exact("target") + " = ?", target);
    }

    private Sql receiptOf(String workId) {
        return Sql.of(receipts(), Sql.withTexts(" and " + workColumn() + " = ?", workId));
    }

    private String workColumn() {
        return name.names().exact("work");
    }
}
