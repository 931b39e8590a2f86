package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.api.io.Transactions;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** The one transaction of all of a run's sinks that write to one database. */
final class JdbcTransaction implements Transactions.Transaction {
    private final Database database;
    private final Session session;
    private final Set<String> written = new HashSet<>();

    /** The new tables that are being filled under temporary names, by the names that they will get. */
    private final Map<QualifiedName, QualifiedName> temporaryNames = new LinkedHashMap<>();

    JdbcTransaction(Database database, Configuration configuration) {
        this.database = database;
        try {
            this.session = database.open(Session.Purpose.PUBLISH, configuration);
            database.dialect().beginPublishing(session);
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    Session session() {
        return session;
    }

    /** The name that a table has while the transaction is open. */
    QualifiedName currentName(QualifiedName table) {
        return temporaryNames.getOrDefault(table, table);
    }

    /**
     * Schedules a table to be renamed once this transaction has committed. The rename is registered as a second transaction, so the engine
     * records the run's decision to commit first. If the run dies between the two, the next run does the renaming.
     */
    void renameAfterCommit(QualifiedName temporary, QualifiedName table, Transactions transactions) throws IOException {
        temporaryNames.put(table, temporary);
        transactions.join(List.of(database, Renaming.class), Renaming.class, Renaming::new);
    }

    private final class Renaming implements Transactions.Transaction {
        @Override
        public void commit() {
            for (Map.Entry<QualifiedName, QualifiedName> each : temporaryNames.entrySet()) {
                step(() -> {
                    session.execute(database.dialect().rename(each.getValue(), each.getKey()));
                    session.connection().commit();
                });
            }
        }

        @Override
        public void close() {
            // The session belongs to the transaction that filled the tables.
        }
    }

    /** Returns a key that is equal for all the names which refer to the same table. */
    String identify(QualifiedName table) throws SQLException {
        Session.Location place = session.locate(table);
        return database.dialect().canonicalName(place.catalog() + "." + place.schema() + "." + table.simpleName());
    }

    /** Records that a sink writes the table, and returns true if no other sink in this transaction has done so. */
    boolean writes(QualifiedName table) throws SQLException {
        return written.add(identify(table));
    }

    /** Checks deferred constraints now. Otherwise one could fail this commit after another database has already committed. */
    @Override
    public void check() {
        step(() -> database.dialect().checkDeferredConstraints(session));
    }

    @Override
    public void commit() {
        step(session.connection()::commit);
    }

    private interface Step {
        void run() throws SQLException;
    }

    private void step(Step step) {
        try {
            step.run();
        } catch (SQLException e) {
            throw new UserException("Weir " + database.failure(e).reason(), e);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            session.close();
        } catch (SQLException e) {
            throw new IOException(database.failure(e).reason(), e);
        }
    }
}
