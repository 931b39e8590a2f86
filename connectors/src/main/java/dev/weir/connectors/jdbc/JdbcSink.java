package dev.weir.connectors.jdbc;

import dev.weir.api.UserException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.Receipts;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Transactions;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Writes a table through a staging table. Each task attempt inserts its rows there, tagged with its id, and the driver then moves the rows
 * of the successful task attempts to the target.
 *
 * @param keys the slots of the fields that identify a row
 */
record JdbcSink(Database database, String table, WriteJdbc.Mode mode, Schema fields, List<Integer> keys)
        implements Sink, Receipts {
    @Override
    public Effect effect() {
        return switch (mode) {
            case CREATE -> Effect.ONCE;
            case APPEND -> Effect.ADDS;
            case REPLACE -> Effect.REPLACES;
            case UPSERT -> Effect.UPDATES;
        };
    }

    @Override
    public Optional<Sink> appending() {
        return Optional.of(new JdbcSink(database, table, WriteJdbc.Mode.APPEND, fields, keys));
    }

    @Override
    public boolean holds(String workId, Configuration configuration) throws IOException {
        return !database.isMissing()
                && database.with(Session.Purpose.READ, configuration, session -> {
                    QualifiedName name = QualifiedName.of(table, session);
                    return ReceiptTable.of(name, session).has(workId)
                            && TargetTable.find(name, fields, keys, session).hasRows(session);
                });
    }

    /** Returns the work to record a receipt for. It is empty for replace and upsert, which are idempotent and need no receipt. */
    private Optional<Work> work(Staging staging) {
        return staging.work().filter(unused -> mode == WriteJdbc.Mode.APPEND || mode == WriteJdbc.Mode.CREATE);
    }

    private Database stagingDatabase(Staging staging) {
        return database.dialect().stagingDatabase(database, staging.folder());
    }

    private TargetTable target(Staging staging) throws IOException {
        // A database that is not there must not be created before the run has succeeded.
        return (database.isMissing() ? stagingDatabase(staging) : database)
                .with(
                        Session.Purpose.STAGE,
                        staging.configuration(),
                        session -> TargetTable.find(QualifiedName.of(table, session), fields, keys, session));
    }

    @Override
    public void prepare(Staging staging) throws IOException {
        TargetTable target = target(staging);
        requireNewIfCreating(target);
        StagingTables tables = new StagingTables(database, target.name(), staging);
        stagingDatabase(staging).with(Session.Purpose.STAGE, staging.configuration(), session -> {
            Optional<String> objection = session.dialect().whyNoRollback(session, target.name());
            if (objection.isPresent()) {
                throw new UserException("will not write to " + table + ", since a failed run could not be undone: "
                        + objection.get() + ".");
            }
            tables.create(target, session);
            if (work(staging).isPresent() && !tables.areSeparate()) {
                ReceiptTable.of(target.name(), session).createIfMissing();
            }
            return true;
        });
    }

    private void requireNewIfCreating(TargetTable target) {
        if (target.exists() && mode == WriteJdbc.Mode.CREATE) {
            throw new UserException("finds that " + table
                    + " already exists. To write there anyway, give the sink a `mode`: append, replace or upsert.");
        }
    }

    @Override
    public EventWriter open(Staging staging, String attempt, TaskContext task) throws IOException {
        TargetTable target = target(staging);
        try {
            return new StagingWriter(
                    this,
                    target,
                    new StagingTables(database, target.name(), staging).rows(),
                    attempt,
                    stagingDatabase(staging).open(Session.Purpose.STAGE, staging.configuration()));
        } catch (SQLException e) {
            throw database.failureInTask(e);
        }
    }

    @Override
    public void apply(Staging staging, List<String> attempts, Transactions transactions) throws IOException {
        Optional<Path> file = database.dialect().file(database);
        if (file.isPresent()) {
            Files.createDirectories(file.get().getParent());
        }
        JdbcTransaction transaction = transactions.join(
                database, JdbcTransaction.class, () -> new JdbcTransaction(database, staging.configuration()));
        Session session = transaction.session();
        try {
            QualifiedName name = QualifiedName.of(table, session);
            StagingTables tables = new StagingTables(database, name, staging);
            if (!tables.markApplied(session)) {
                // A run that died has already committed the rows, but may not have renamed the table that it created
                // for them.
                if (session.exists(tables.newTarget())) {
                    transaction.renameAfterCommit(tables.newTarget(), name, transactions);
                }
                return;
            } else if (!transaction.writes(name) && mode == WriteJdbc.Mode.REPLACE) {
                throw new UserException(
                        "would replace what another stage writes to " + table + ". Unite their inputs.");
            }
            waitForOtherRuns(name, staging, transaction);
            TargetTable target = TargetTable.find(transaction.currentName(name), fields, keys, session);
            if (updateReceipts(target, tables, session)) {
                requireNewIfCreating(target);
                move(
                        target.exists() ? target : create(target, tables, transaction, transactions),
                        tables,
                        attempts,
                        session);
            }
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    /**
     * Takes locks so that concurrent runs do not miss each other's rows. Runs that append different work to an existing table do not wait.
     */
    private void waitForOtherRuns(QualifiedName name, Staging staging, JdbcTransaction transaction)
            throws SQLException {
        Session session = transaction.session();
        Optional<Work> work = work(staging);
        if (work.isPresent()) {
            session.dialect().lock(session, Hashes.of(Text.of(work.get().id())));
        }
        if (mode != WriteJdbc.Mode.APPEND || !session.exists(name)) {
            session.dialect().lock(session, Hashes.of(Text.of(transaction.identify(name))));
        }
        if ((mode == WriteJdbc.Mode.REPLACE || mode == WriteJdbc.Mode.UPSERT) && session.exists(name)) {
            session.dialect().lockTable(session, name);
        }
    }

    /**
     * Updates the table's receipts, and returns whether to move the rows. It returns false if the work already has a receipt, as when
     * another run has added it since this one began, unless the work is meant to be repeated.
     */
    private boolean updateReceipts(TargetTable target, StagingTables tables, Session session) throws SQLException {
        ReceiptTable receipts = ReceiptTable.of(tables.target(), session);
        // List the receipts before checking for rows, so that a receipt which is committed in between is not removed.
        List<String> earlier = receipts.all();
        if (mode == WriteJdbc.Mode.REPLACE || (!earlier.isEmpty() && !target.hasRows(session))) {
            receipts.remove(earlier);
        }
        Optional<Work> work = work(tables.staging());
        if (work.isEmpty()) {
            return true;
        } else if (receipts.has(work.get().id())) {
            return work.get().again();
        } else if (tables.areSeparate()) {
            receipts.createIfMissing();
        }
        receipts.add(work.get().id());
        return true;
    }

    /** Creates the table so that nobody sees it unless the transaction commits, and returns it under the name that it has until then. */
    private TargetTable create(
            TargetTable target, StagingTables tables, JdbcTransaction transaction, Transactions transactions)
            throws SQLException, IOException {
        Dialect dialect = database.dialect();
        if (dialect.createsTablesInTransactions(transaction.session())) {
            transaction.session().execute(target.create(dialect));
            return target;
        }
        TargetTable temporary = target.named(tables.newTarget());
        try (Session other =
                database.open(Session.Purpose.STAGE, tables.staging().configuration())) {
            other.dropIfExists(temporary.name());
            other.execute(temporary.create(dialect));
        }
        transaction.renameAfterCommit(temporary.name(), target.name(), transactions);
        return temporary;
    }

    private void move(TargetTable target, StagingTables tables, List<String> attempts, Session session)
            throws SQLException {
        RowTransfer transfer = new RowTransfer(session, table, target, tables.rowsOf(attempts, target, session));
        if (mode == WriteJdbc.Mode.UPSERT) {
            transfer.upsert();
        } else if (mode == WriteJdbc.Mode.REPLACE && target.exists()) {
            transfer.replace();
        } else {
            transfer.append();
        }
    }

    @Override
    public void clearUp(Staging staging) throws IOException {
        if (!database.isMissing()) {
            database.with(Session.Purpose.STAGE, staging.configuration(), session -> {
                new StagingTables(database, QualifiedName.of(table, session), staging).drop(session);
                return true;
            });
        }
    }
}
