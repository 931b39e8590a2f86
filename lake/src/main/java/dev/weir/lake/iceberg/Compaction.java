package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.StandaloneTask;
import dev.weir.lake.table.TableFile;
import dev.weir.lake.table.TableScan;
import dev.weir.lake.table.TableSource;
import dev.weir.values.Threads;
import dev.weir.values.batch.Rejects;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.StructLikeWrapper;

/**
 * Rewrites a table's small files, and those with deleted rows or an earlier partitioning, as a few large files. It runs in this process.
 */
record Compaction(Table table, TableHome home) {
    private static final long MEMORY = 128 << 20;

    /** Compacts the table, and returns a message that says what was done. */
    String run() throws IOException {
        if (TableUtil.formatVersion(table) > 2
                || !table.schema().columns().stream().allMatch(column -> IcebergTypes.isWritable(column.type()))) {
            throw new UserException("cannot compact the table " + home.name()
                    + ": it is of format version 3, or has a column of a type that Weir does not write.");
        }
        long base = IcebergScan.currentOf(table);
        List<List<FileScanTask>> groups = groupsOf(IcebergScan.tasksOf(table, base, Expressions.alwaysTrue(), false));
        if (groups.isEmpty()) {
            return "Nothing needs compacting.";
        }
        FileLayout layout = FileLayout.of(table, table.schema());
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(base);
        if (TableUtil.formatVersion(table) == 2) {
            // Equality deletes that are committed in the meantime then apply to the new files too.
            rewrite.dataSequenceNumber(table.snapshot(base).sequenceNumber());
        }
        boolean mayBeInUse = false;
        try {
            List<DataFile> written = rewriteAll(groups, layout);
            written.forEach(rewrite::addFile);
            for (FileScanTask task : groups.stream().flatMap(List::stream).toList()) {
                rewrite.deleteFile(task.file());
                task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(rewrite::deleteFile);
            }
            mayBeInUse = true;
            rewrite.commit();
            return "Compacted " + groups.stream().mapToInt(List::size).sum() + " files into " + written.size() + ".";
        } catch (ValidationException | CommitFailedException e) {
            // The catalog may still have accepted an earlier try of the commit, so the new files are kept.
            throw new UserException(
                    "cannot compact the table " + home.name()
                            + ", since another writer has changed the same files. Nothing is lost. Run it again.",
                    e);
        } finally {
            if (!mayBeInUse) {
                Path folder = Locations.path(layout.folder(), home.configuration());
                FileSystems.of(folder, home.configuration()).delete(folder, true);
            }
        }
    }

    /** Chooses the files to rewrite, in groups that are each rewritten together. */
    private List<List<FileScanTask>> groupsOf(List<FileScanTask> tasks) {
        long target = PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
        Predicate<FileScanTask> mustGo = task -> !task.deletes().isEmpty()
                || task.spec().specId() != table.spec().specId();
        List<List<FileScanTask>> groups = new ArrayList<>();
        Map<List<Object>, List<FileScanTask>> open = new HashMap<>();
        Map<List<Object>, Long> sizes = new HashMap<>();
        for (FileScanTask task : tasks) {
            if (mustGo.test(task) || task.length() < target / 2) {
                List<Object> partition = List.of(
                        task.spec().specId(),
                        StructLikeWrapper.forType(task.spec().partitionType()).set(task.partition()));
                if (!open.containsKey(partition) || sizes.getOrDefault(partition, 0L) + task.length() > target) {
                    groups.add(new ArrayList<>());
                    open.put(partition, groups.get(groups.size() - 1));
                    sizes.remove(partition);
                }
                requireNonNull(open.get(partition)).add(task);
                sizes.merge(partition, task.length(), Long::sum);
            }
        }
        return groups.stream()
                .filter(group -> group.size() > 1 || mustGo.test(group.get(0)))
                .toList();
    }

    private List<DataFile> rewriteAll(List<List<FileScanTask>> groups, FileLayout layout) throws IOException {
        int threads = (int) Math.max(
                1,
                Math.min(
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.getRuntime().maxMemory() / (4 * MEMORY)));
        ExecutorService pool = Executors.newFixedThreadPool(threads, Threads.named("weir-compaction"));
        try {
            List<DataFile> written = new ArrayList<>();
            for (Future<List<DataFile>> group : pool.invokeAll(IntStream.range(0, groups.size())
                    .<Callable<List<DataFile>>>mapToObj(index -> () ->
                            rewrite(groups.get(index), String.format(Locale.ROOT, "compacted-%05d", index), layout))
                    .toList())) {
                written.addAll(org.apache.hadoop.util.functional.FutureIO.awaitFuture(group));
            }
            return written;
        } catch (InterruptedException e) {
            throw new InterruptedIOException("The compaction was interrupted");
        } finally {
            pool.shutdownNow();
        }
    }

    private List<DataFile> rewrite(List<FileScanTask> group, String name, FileLayout layout) throws IOException {
        IcebergFiles files = new IcebergFiles(table, table.schema(), home);
        List<TableFile> read = new ArrayList<>();
        for (FileScanTask task : group) {
            read.add(files.describe(task.file(), task.deletes()));
        }
        TableSource source =
                new TableSource(new TableScan(IcebergTypes.columnsOf(table.schema(), table), read, ZoneOffset.UTC, ""));
        try (StandaloneTask task = new StandaloneTask(table.schema().columns().size(), MEMORY);
                DataFileWriter writer = new DataFileWriter(layout, name, task, home.configuration())) {
            task.readAll(source, home.configuration(), batch -> writer.write(batch, Rejects.THROWN));
            return writer.finish();
        }
    }
}
