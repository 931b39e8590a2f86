package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.Committer;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Receipts;
import dev.weir.api.io.Sink;
import dev.weir.lake.table.Failures;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.WriteMode;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Commits one write as one snapshot. The snapshot's summary holds the run's id, by which a repeated commit finds it. Before it first tries, it
 * notes the table's snapshot in the staging folder, so that it can later tell a commit that never happened from one whose snapshot has expired.
 */
final class IcebergCommitter implements Committer {
    static final String RUN = "weir.run-id";
    private static final String WRITE = "weir.write-id";
    private static final String WORK = "weir.work-id";
    private static final String MODE = "weir.mode";
    private static final String TRIED = "tried";
    private static final int TRIES = 20;

    private final TableHome home;
    private final Sink.Staging staging;
    private final List<CommitMessage> messages;
    private TableHome.@Nullable Session session;

    /**
     * The transaction to commit. It is null until it is prepared, and if an earlier try or an earlier run has already committed the write.
     */
    private @Nullable Pending pending;

    /**
     * A transaction whose manifests have been written, and that only has to be committed.
     *
     * @param before the table's snapshot when the transaction was prepared
     */
    private record Pending(Transaction transaction, long before, boolean addsSnapshot) {}

    IcebergCommitter(TableHome home, Sink.Staging staging, List<CommitMessage> messages) {
        this.home = home;
        this.staging = staging;
        this.messages = messages;
    }

    static boolean mayHaveCommitted(Sink.Staging staging) throws IOException {
        return FileSystems.of(staging.folder(), staging.configuration()).exists(new Path(staging.folder(), TRIED));
    }

    /** See {@link Receipts#holds}. */
    static boolean holds(Table table, String workId) {
        for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
            Map<String, String> summary = requireNonNullElse(snapshot.summary(), Map.of());
            if (workId.equals(summary.get(WORK))) {
                return true;
            } else if ("0".equals(summary.get(SnapshotSummary.TOTAL_RECORDS_PROP))
                    || "replace".equals(summary.get(MODE))) {
                return false;
            }
        }
        return false;
    }

    private WriteIntent intent() throws IOException {
        return WriteIntent.read(staging)
                .orElseThrow(
                        () -> new UserException("finds that what it had staged for " + home.name() + " has gone."));
    }

    @Override
    public void prepare() throws IOException {
        WriteIntent intent = intent();
        if (!mayHaveCommitted(staging)) {
            checkFiles(intent);
        }
        attempt(intent, false);
    }

    /** Checks that no file of the write is missing or cut short, and removes the files of task attempts that did not commit. */
    private void checkFiles(WriteIntent intent) throws IOException {
        Path folder = Locations.path(intent.layout().folder(), home.configuration());
        FileSystem system = FileSystems.of(folder, home.configuration());
        Map<String, Long> wanted = new HashMap<>();
        TaskFiles.parse(messages, intent.layout().spec())
                .lengths()
                .forEach((location, length) -> wanted.put(new Path(location).getName(), length));
        for (FileStatus file : system.exists(folder) ? system.listStatus(folder) : new FileStatus[0]) {
            if (!wanted.containsKey(file.getPath().getName())) {
                system.delete(file.getPath(), false);
            }
            wanted.remove(file.getPath().getName(), file.getLen());
        }
        if (!wanted.isEmpty()) {
            throw new CommitConflictException(
                    "finds that its file "
                            + FileSystems.show(
                                    new Path(folder, wanted.keySet().iterator().next())) + " is missing or damaged.",
                    null);
        } else if (system.exists(folder)) {
            FileSystems.sync(folder);
            FileSystems.sync(folder.getParent());
        }
    }

    @Override
    public void commit(Consumer<String> notes) throws IOException {
        try {
            attempt(intent(), true);
        } finally {
            disconnect();
        }
    }

    @Override
    public void abort() throws IOException {
        if (pending != null
                && !mayHaveCommitted(staging)
                && pending.transaction().table().io() instanceof TableFileIO io) {
            io.discard();
        }
        disconnect();
    }

    private void disconnect() {
        IOUtils.closeQuietly(session);
        session = null;
    }

    /**
     * Prepares the transaction or, if {@code commits} is set, commits it. It is prepared again each time that another writer commits first.
     */
    private void attempt(WriteIntent intent, boolean commits) throws IOException {
        boolean unused = Failures.during("commit to the table " + home.name(), () -> {
            TableHome.Session open = session == null ? home.open() : session;
            session = open;
            for (int tries = 1; ; tries++) {
                try {
                    if (!commits || tries > 1) {
                        pending = begin(intent, open);
                    }
                    if (commits && pending != null) {
                        commit(pending);
                    }
                    return true;
                } catch (CommitFailedException | AlreadyExistsException e) {
                    if (tries == TRIES) {
                        throw giveUp(open, intent, "other writers keep committing first", e);
                    }
                    LockSupport.parkNanos(
                            ThreadLocalRandom.current().nextLong(TimeUnit.MILLISECONDS.toNanos(50L * tries)));
                } catch (ValidationException e) {
                    throw giveUp(
                            open,
                            intent,
                            intent.increment() && intent.mode() == WriteMode.REPLACE_PARTITIONS
                                    ? "an incremental source's new rows would replace a partition's earlier ones"
                                    : "another writer has changed it since this run read it",
                            e);
                } catch (Refusal e) {
                    throw giveUp(open, intent, String.valueOf(e.getMessage()), null);
                }
            }
        });
    }

    private void commit(Pending ready) throws IOException {
        if (ready.addsSnapshot()) {
            noteTry(ready.before());
        }
        pending = null;
        ready.transaction().commitTransaction();
    }

    /** A reason why the write can never be committed. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(String reason) {
            super(reason);
        }
    }

    /**
     * Returns the exception for a commit that failed. It first checks once more whether the commit went through, since a client that sends
     * a commit twice can be told of a conflict with its own first try.
     */
    private IOException giveUp(TableHome.Session open, WriteIntent intent, String reason, @Nullable Exception cause)
            throws IOException {
        if (hasCommitted(open.load(), intent)) {
            return new IOException("its commit went through, though the catalog said otherwise", cause);
        }
        FileSystems.of(staging.folder(), staging.configuration()).delete(new Path(staging.folder(), TRIED), false);
        return new CommitConflictException(
                "cannot commit to the table " + home.name() + ": " + reason + "."
                        + (cause == null
                                ? ""
                                : "\nThe table is as the other writer left it, so run again. Iceberg says: "
                                        + StringUtils.abbreviate(Failures.reasonOf(cause), 300)),
                cause);
    }

    private boolean hasCommitted(Optional<Table> table, WriteIntent intent) throws IOException {
        String tried = FileSystems.readSmall(new Path(staging.folder(), TRIED), staging.configuration());
        if (tried.isEmpty() || table.isEmpty()) {
            return false;
        }
        for (Snapshot snapshot : table.get().snapshots()) {
            if (snapshot.summary() != null
                    && idOf(intent).equals(snapshot.summary().get(WRITE))) {
                return true;
            }
        }
        if (IcebergScan.snapshotsAfter(Long.parseLong(tried), table.get()).isEmpty()) {
            throw new UserException("cannot tell whether its commit to " + home.name()
                    + " went through, since the table's snapshots from that time have expired or been rolled back.");
        }
        return false;
    }

    private static String idOf(WriteIntent intent) {
        return new Path(intent.layout().folder()).getName();
    }

    private @Nullable Pending begin(WriteIntent intent, TableHome.Session open) throws IOException {
        Optional<Table> present = open.load();
        Optional<Receipts.Work> work =
                staging.work().filter(unused -> intent.mode() == WriteMode.APPEND || intent.mode() == WriteMode.FAIL);
        if (hasCommitted(present, intent)
                || (present.isPresent()
                        && work.isPresent()
                        && !work.get().again()
                        && holds(present.get(), work.get().id()))) {
            return null;
        }
        Transaction transaction = present.isPresent() ? change(present.get(), intent) : create(intent, open);
        Optional<SnapshotUpdate<?>> update = new SnapshotWrite(
                        intent, TaskFiles.parse(messages, intent.layout().spec()), present.orElse(transaction.table()))
                .updateIn(transaction);
        if (update.isPresent()) {
            update.get().set(RUN, staging.runId());
            update.get().set(WRITE, idOf(intent));
            update.get()
                    .set(
                            MODE,
                            intent.mode().name().toLowerCase(Locale.ROOT)
                                    + (intent.mode() == WriteMode.REPLACE
                                                    && intent.filter().isPresent()
                                            ? "-where"
                                            : ""));
            work.ifPresent(own -> update.get().set(WORK, own.id()));
            update.get().commit();
        }
        return new Pending(
                transaction, present.map(IcebergScan::currentOf).orElse(IcebergScan.NO_SNAPSHOT), update.isPresent());
    }

    private void noteTry(long snapshot) throws IOException {
        Path file = new Path(staging.folder(), TRIED);
        if (!mayHaveCommitted(staging)) {
            FileSystems.writeWhole(file, Long.toString(snapshot), FileSystems.of(file, staging.configuration()));
            FileSystems.sync(file);
            FileSystems.sync(staging.folder());
        }
    }

    private Transaction create(WriteIntent intent, TableHome.Session open) throws IOException {
        if (!intent.identity().isEmpty()) {
            throw new Refusal("it has been dropped since the run began");
        }
        return requireLayout(
                open.create(
                        intent.layout().schema(), intent.layout().spec(), IcebergWrite.NEW_TABLE, intent.location()),
                intent);
    }

    private Transaction change(Table table, WriteIntent intent) {
        if (intent.identity().isEmpty()
                ? intent.mode() == WriteMode.FAIL
                : !intent.identity().equals(IcebergScan.identityOf(table))) {
            throw new Refusal("another writer has made it since the run began");
        }
        Transaction transaction = table.newTransaction();
        if (intent.changesSchema() && !holdsColumns(table.schema(), intent)) {
            try {
                transaction
                        .updateSchema()
                        .unionByNameWith(intent.layout().schema())
                        .commit();
            } catch (IllegalArgumentException e) {
                throw new ValidationException(e, "%s", e.getMessage());
            }
        }
        return requireLayout(transaction, intent);
    }

    /**
     * Checks that the table still has the columns and the partitioning that the files were written for. The files hold ids that were
     * assigned when the write was planned, and another writer may have given the same ids to other columns.
     */
    private static Transaction requireLayout(Transaction transaction, WriteIntent intent) {
        PartitionSpec written = intent.layout().spec();
        PartitionSpec own = transaction.table().specs().get(written.specId());
        boolean addsColumns = intent.changesSchema() || intent.identity().isEmpty();
        ValidationException.check(
                !addsColumns || holdsColumns(transaction.table().schema(), intent),
                "Its columns are no longer those that the files were written for");
        ValidationException.check(
                own != null
                        && own.compatibleWith(written)
                        && (intent.mode() != WriteMode.REPLACE_PARTITIONS
                                || transaction.table().spec().specId() == written.specId()),
                "It is partitioned in another way now");
        return transaction;
    }

    private static boolean holdsColumns(org.apache.iceberg.Schema schema, WriteIntent intent) {
        return TypeUtil.indexById(intent.layout().schema().asStruct()).values().stream()
                .allMatch(written -> {
                    Types.NestedField own = schema.findField(written.fieldId());
                    return own != null
                            && own.name().equals(written.name())
                            && (written.type().isNestedType()
                                    ? own.type().typeId() == written.type().typeId()
                                    : own.type().isPrimitiveType()
                                            && TypeUtil.isPromotionAllowed(
                                                    written.type(), own.type().asPrimitiveType()));
                });
    }
}
