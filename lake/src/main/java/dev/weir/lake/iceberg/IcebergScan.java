package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Operator;
import dev.weir.lake.table.ReadRequest;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFile;
import dev.weir.lake.table.TableScan;
import dev.weir.transforms.record.Filter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Finds the files that a read of an Iceberg table covers. */
record IcebergScan(Table table, TableHome home, ReadRequest request) {
    /** Stands for the state of a table before its first snapshot. */
    static final long NO_SNAPSHOT = -1;

    static long currentOf(Table table) {
        return table.currentSnapshot() == null
                ? NO_SNAPSHOT
                : table.currentSnapshot().snapshotId();
    }

    /** Returns the table's UUID, or a fixed text if it has none, which format version 1 allows. */
    static String identityOf(Table table) {
        return Objects.toString(
                ((org.apache.iceberg.HasTableOperations) table)
                        .operations()
                        .current()
                        .uuid(),
                "iceberg");
    }

    /** The tasks that cover a snapshot's files, as far as they may hold rows that meet a filter. */
    static List<FileScanTask> tasksOf(Table table, long snapshot, Expression filter, boolean withStatistics)
            throws IOException {
        if (snapshot == NO_SNAPSHOT) {
            return List.of();
        }
        org.apache.iceberg.TableScan scan = (snapshot == currentOf(table)
                        ? table.newScan()
                        : table.newScan().useSnapshot(snapshot))
                .filter(filter);
        try (CloseableIterable<FileScanTask> tasks = (withStatistics ? scan.includeColumnStats() : scan).planFiles()) {
            // The library reads manifests in parallel, and the oldest rows should still come first.
            return StreamSupport.stream(tasks.spliterator(), false)
                    .sorted(Comparator.<FileScanTask>comparingLong(
                                    task -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
                            .thenComparing(task -> task.file().location()))
                    .toList();
        }
    }

    TableScan plan() throws IOException {
        long snapshot = chooseSnapshot();
        org.apache.iceberg.Schema schema =
                request.readsThePast() ? SnapshotUtil.schemaFor(table, snapshot) : table.schema();
        List<TableColumn> columns = IcebergTypes.columnsOf(schema, table);
        IcebergFiles files = new IcebergFiles(table, schema, home);
        Predicate<Map<String, @Nullable Object>> isWanted =
                request.partitionFilter(TableColumn.schemaOf(columns.stream()
                        .filter(column -> table.spec().identitySourceIds().contains(column.id()))
                        .toList()));
        List<TableFile> found = new ArrayList<>();
        Optional<Long> before = request.snapshotReadBefore(identityOf(table));
        if (before.isPresent()) {
            for (DataFile file : appendedAfter(before.get())) {
                if (isWanted.test(files.constantsOf(file))) {
                    found.add(files.describe(file, List.of()));
                }
            }
        } else {
            for (FileScanTask task : tasksOf(
                    table,
                    snapshot,
                    schema.sameSchema(table.schema()) ? filterFor(columns) : Expressions.alwaysTrue(),
                    true)) {
                if (isWanted.test(files.constantsOf(task.file()))) {
                    found.add(files.describe(task.file(), task.deletes()));
                }
            }
        }
        return new TableScan(
                columns,
                found,
                request.context().zone(),
                request.readsThePast() ? "" : identityOf(table) + " " + snapshot);
    }

    private long chooseSnapshot() {
        if (request.snapshot().isPresent()) {
            if (table.snapshot(request.snapshot().get()) == null) {
                throw new UserException(
                        "finds no snapshot " + request.snapshot().get() + " of the table " + home.name()
                                + ". `weir table history` lists those that it has.");
            }
            return request.snapshot().get();
        } else if (request.asOf().isPresent()) {
            Long found = SnapshotUtil.nullableSnapshotIdAsOfTime(
                    table, request.asOf().get().toEpochMilli());
            if (found == null) {
                throw new UserException("finds no snapshot of the table " + home.name() + " as old as "
                        + request.asOf().get() + ". `weir table history` lists those that it has.");
            }
            return found;
        }
        return currentOf(table);
    }

    /**
     * Combines the filters that follow the source into an expression for skipping files. It stops at the first filter that could reject a
     * row, since such a row must reach that filter.
     */
    private Expression filterFor(List<TableColumn> columns) {
        Expression all = Expressions.alwaysTrue();
        for (Operator operator : request.context().filtersAfter(TableColumn.schemaOf(columns))) {
            if (!(operator instanceof Filter.Keep filter) || filter.condition().canFail()) {
                break;
            }
            all = Expressions.and(
                    all,
                    IcebergFilter.of(filter.condition(), columns, table.schema())
                            .expression());
        }
        return all;
    }

    /** Returns the snapshots after the given one, oldest first, or empty if that snapshot is no longer in the table's history. */
    static Optional<List<Snapshot>> snapshotsAfter(long earlier, Table table) {
        Deque<Snapshot> later = new ArrayDeque<>();
        for (long id = currentOf(table);
                id != earlier;
                id = requireNonNullElse(later.getFirst().parentId(), NO_SNAPSHOT)) {
            Snapshot snapshot = table.snapshot(id);
            if (snapshot == null) {
                return Optional.empty();
            }
            later.addFirst(snapshot);
        }
        return Optional.of(List.copyOf(later));
    }

    private List<DataFile> appendedAfter(long earlier) {
        List<DataFile> appended = new ArrayList<>();
        for (Snapshot snapshot : snapshotsAfter(earlier, table)
                .orElseThrow(() -> ReadRequest.cannotGoOn(
                        "the table has been rolled back, or the snapshots after " + earlier + " have expired"))) {
            if (!DataOperations.REPLACE.equals(snapshot.operation())) {
                SnapshotChanges changes =
                        SnapshotChanges.builderFor(table).snapshot(snapshot).build();
                if (changes.removedDataFiles().iterator().hasNext()
                        || changes.addedDeleteFiles().iterator().hasNext()) {
                    throw ReadRequest.cannotGoOn(
                            "the snapshot " + snapshot.snapshotId() + " has deleted or overwritten rows");
                }
                changes.addedDataFiles().forEach(appended::add);
            }
        }
        return appended;
    }
}
