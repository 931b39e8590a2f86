package dev.weir.lake.iceberg;

import dev.weir.lake.table.WriteMode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Builds the Iceberg snapshot update for a write, with the checks for conflicts with what other writers have committed since it was
 * planned.
 */
record SnapshotWrite(WriteIntent intent, TaskFiles files, Table table) {
    /** Adds the write's update to a transaction and returns it, or returns empty if the write would change no row. */
    Optional<SnapshotUpdate<?>> updateIn(Transaction transaction) throws IOException {
        if (intent.filter().isPresent()) {
            return changeRows(transaction, intent.filter().get());
        } else if (intent.mode() == WriteMode.REPLACE) {
            OverwriteFiles overwrite = validated(transaction.newOverwrite(), Expressions.alwaysTrue())
                    .overwriteByRowFilter(Expressions.alwaysTrue());
            files.data().forEach(overwrite::addFile);
            return Optional.of(overwrite);
        } else if (files.data().isEmpty()) {
            return Optional.empty();
        } else if (intent.mode() == WriteMode.REPLACE_PARTITIONS) {
            ReplacePartitions replacement = transaction
                    .newReplacePartitions()
                    .validateNoConflictingData()
                    .validateNoConflictingDeletes();
            if (hasBase()) {
                replacement.validateFromSnapshot(intent.base());
            }
            files.data().forEach(replacement::addFile);
            return Optional.of(intent.increment() ? replacement.validateAppendOnly() : replacement);
        }
        AppendFiles append = transaction.newAppend();
        files.data().forEach(append::appendFile);
        return Optional.of(append);
    }

    private boolean hasBase() {
        return intent.base() != IcebergScan.NO_SNAPSHOT;
    }

    private OverwriteFiles validated(OverwriteFiles overwrite, Expression conflicts) {
        overwrite.conflictDetectionFilter(conflicts).validateNoConflictingData().validateNoConflictingDeletes();
        return hasBase() ? overwrite.validateFromSnapshot(intent.base()) : overwrite;
    }

    /**
     * Builds the update for a merge or a {@code replace-where}. A data file that loses all its rows is removed, and needs no delete file.
     */
    private Optional<SnapshotUpdate<?>> changeRows(Transaction transaction, Expression conflicts) throws IOException {
        Map<String, List<TaskFiles.Deleted>> deletes =
                files.deletes().stream().collect(Collectors.groupingBy(TaskFiles.Deleted::dataFile));
        Set<String> dropped = Set.copyOf(intent.dropped());
        boolean deletesRows = !deletes.isEmpty() || !dropped.isEmpty();
        if (deletesRows && intent.increment() && intent.mode() == WriteMode.REPLACE) {
            throw new IcebergCommitter.Refusal(
                    "an incremental source's new rows would replace its earlier ones. Use `mode: append` or `mode: merge`");
        } else if (deletesRows && table.snapshot(intent.base()) == null) {
            throw new org.apache.iceberg.exceptions.ValidationException(
                    "The snapshot that it was planned against has expired");
        }
        List<DataFile> removed = new ArrayList<>();
        List<DeleteFile> added = new ArrayList<>();
        for (FileScanTask task : deletesRows
                ? IcebergScan.tasksOf(table, intent.base(), Expressions.alwaysTrue(), false)
                : List.<FileScanTask>of()) {
            List<TaskFiles.Deleted> own = deletes.getOrDefault(task.file().location(), List.of());
            if (dropped.contains(task.file().location())
                    || (!own.isEmpty()
                            && own.stream().mapToLong(TaskFiles.Deleted::rows).sum()
                                    == task.file().recordCount())) {
                removed.add(task.file());
            } else {
                own.forEach(each -> added.add(describe(each, task)));
            }
        }
        if (added.isEmpty() && removed.isEmpty() && files.data().isEmpty()) {
            return Optional.empty();
        } else if (added.isEmpty()) {
            OverwriteFiles overwrite = validated(transaction.newOverwrite(), conflicts);
            files.data().forEach(overwrite::addFile);
            removed.forEach(overwrite::deleteFile);
            return Optional.of(overwrite);
        }
        RowDelta delta = transaction
                .newRowDelta()
                .validateFromSnapshot(intent.base())
                .conflictDetectionFilter(conflicts)
                .validateDataFilesExist(
                        added.stream().map(DeleteFile::referencedDataFile).toList())
                .validateDeletedFiles()
                .validateNoConflictingDataFiles()
                .validateNoConflictingDeleteFiles();
        files.data().forEach(delta::addRows);
        removed.forEach(delta::removeRows);
        added.forEach(delta::addDeletes);
        return Optional.of(delta);
    }

    /**
     * Describes a delete file for a manifest. Its equal bounds on the path tell older readers too that the deletes are of one data file.
     */
    private static DeleteFile describe(TaskFiles.Deleted deleted, FileScanTask task) {
        Map<Integer, ByteBuffer> bounds = Map.of(
                MetadataColumns.DELETE_FILE_PATH.fieldId(),
                Conversions.toByteBuffer(Types.StringType.get(), deleted.dataFile()));
        return FileMetadata.deleteFileBuilder(task.spec())
                .ofPositionDeletes()
                .withPath(deleted.location())
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(deleted.bytes())
                .withPartition(task.file().partition())
                .withReferencedDataFile(deleted.dataFile())
                .withMetrics(new Metrics(deleted.rows(), null, null, null, null, bounds, bounds))
                .build();
    }
}
