package dev.weir.lake.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.lake.table.Deletes;
import dev.weir.lake.table.Failures;
import dev.weir.lake.table.LakeTable;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.ReadRequest;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFile;
import dev.weir.lake.table.TableScan;
import dev.weir.lake.table.WriteRequest;
import dev.weir.values.convert.Casts;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.TableImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.net.URI;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A Delta table in a folder. */
public record DeltaTable(Path path, Configuration configuration, Locations.Guard guard) implements LakeTable {
    private String reading() {
        return "read the Delta table " + FileSystems.show(path);
    }

    private static List<TableColumn> columnsOf(Snapshot snapshot) {
        return DeltaTypes.columnsOf(
                snapshot.getSchema(),
                snapshot.getTableProperties()
                        .getOrDefault("delta.columnMapping.mode", "none")
                        .toLowerCase(Locale.ROOT));
    }

    @Override
    public TableScan scan(ReadRequest request) throws IOException {
        guard.check(path);
        return Failures.during(reading(), () -> {
            Engine engine = DefaultEngine.create(configuration);
            Table table = Table.forPath(engine, path.toString());
            Snapshot snapshot = request.snapshot().isPresent()
                    ? table.getSnapshotAsOfVersion(engine, request.snapshot().get())
                    : table.getLatestSnapshot(engine);
            // Delta's kernel refuses a time after the last commit, so such a time reads the latest snapshot.
            if (request.asOf().isPresent() && request.asOf().get().toEpochMilli() < snapshot.getTimestamp(engine)) {
                snapshot = table.getSnapshotAsOfTimestamp(
                        engine, request.asOf().get().toEpochMilli());
            }
            List<TableColumn> columns = columnsOf(snapshot);
            Schema names = TableColumn.schemaOf(columns);
            List<TableColumn> keys = snapshot.getPartitionColumnNames().stream()
                    .map(name -> columns.get(names.find(name)))
                    .toList();
            Predicate<Map<String, @Nullable Object>> isWanted = request.partitionFilter(TableColumn.schemaOf(keys));
            String identity = snapshot.getMetadata().getId();
            Optional<Long> before = request.snapshotReadBefore(identity);
            List<TableFile> files = new ArrayList<>();
            for (AddFile added : before.isPresent()
                    ? appendedAfter(before.get(), snapshot.getVersion(), (TableImpl) table, engine)
                    : filesOf(snapshot, engine)) {
                Map<String, @Nullable Object> partition =
                        partitionOf(added, keys, request.context().zone());
                if (isWanted.test(partition)) {
                    files.add(describe(added, partition));
                }
            }
            return new TableScan(columns, files, request.context().zone(), identity + " " + snapshot.getVersion());
        });
    }

    private static List<AddFile> filesOf(Snapshot snapshot, Engine engine) throws IOException {
        List<AddFile> files = new ArrayList<>();
        try (CloseableIterator<FilteredColumnarBatch> batches =
                snapshot.getScanBuilder().build().getScanFiles(engine)) {
            batches.forEachRemaining(batch -> batch.getRows()
                    .forEachRemaining(
                            row -> files.add(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL)))));
        }
        files.sort(Comparator.comparingLong(AddFile::getModificationTime).thenComparing(AddFile::getPath));
        return files;
    }

    /** Returns the files that were appended after a version. It skips the files of a compaction, which are marked as changing no data. */
    private static List<AddFile> appendedAfter(long earlier, long latest, TableImpl table, Engine engine)
            throws IOException {
        if (earlier > latest) {
            throw ReadRequest.cannotGoOn("the table has no version " + earlier + " any more");
        }
        List<AddFile> files = new ArrayList<>();
        if (earlier == latest) {
            return files;
        }
        try (CloseableIterator<ColumnarBatch> batches =
                table.getChanges(engine, earlier + 1, latest, Set.of(DeltaAction.ADD, DeltaAction.REMOVE))) {
            batches.forEachRemaining(batch -> batch.getRows().forEachRemaining(row -> {
                if (changeIn(row, "remove").isPresent()) {
                    throw ReadRequest.cannotGoOn("the version "
                            + row.getLong(row.getSchema().indexOf("version")) + " has deleted or overwritten rows");
                }
                changeIn(row, "add").map(AddFile::new).ifPresent(files::add);
            }));
        }
        return files;
    }

    private static Optional<Row> changeIn(Row entry, String action) {
        int position = entry.getSchema().indexOf(action);
        return entry.isNullAt(position)
                ? Optional.empty()
                : Optional.of(entry.getStruct(position))
                        .filter(change -> change.getBoolean(change.getSchema().indexOf("dataChange")));
    }

    /**
     * Returns a file's partition values. The log holds each as text, in which the empty text means null and a timestamp may lack its zone.
     */
    private static Map<String, @Nullable Object> partitionOf(AddFile file, List<TableColumn> keys, ZoneId zone) {
        Map<String, String> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        texts.putAll(VectorUtils.toJavaMap(file.getPartitionValues()));
        Map<String, @Nullable Object> values = new HashMap<>();
        for (TableColumn key : keys) {
            String text = requireNonNullElse(texts.get(key.storedNames().get(0)), "");
            values.put(
                    key.name(),
                    text.isEmpty()
                            ? null
                            : key.type().is(Type.Kind.BYTES)
                                    ? text.getBytes(UTF_8)
                                    : Casts.EXACT.cast(Text.of(text), key.type(), zone));
        }
        return values;
    }

    private TableFile describe(AddFile file, Map<String, @Nullable Object> partition) throws IOException {
        URI location = URI.create(file.getPath());
        Path whole = location.isAbsolute()
                ? Locations.path(new Path(location).toString(), configuration)
                : new Path(path, new Path(location));
        List<Deletes> deletes = file.getDeletionVector().stream()
                .<Deletes>map(vector -> DeltaDeletes.of(path.toString(), vector))
                .toList();
        for (Path vector :
                deletes.stream().flatMap(each -> each.files().stream()).toList()) {
            guard.check(vector);
        }
        return new TableFile(
                Locations.file(whole, file.getSize(), guard, configuration),
                new ParquetFormat(Compression.NONE),
                -1,
                partition,
                Map.of(),
                deletes,
                true);
    }

    @Override
    public Sink write(WriteRequest request) {
        return recovering();
    }

    @Override
    public Sink recovering() {
        throw new UserException("cannot write " + FileSystems.show(path)
                + ", which is a Delta table. Weir reads those, and writes Iceberg and Hive tables.");
    }

    @Override
    public Description describe() throws IOException {
        return Failures.during(reading(), () -> {
            Engine engine = DefaultEngine.create(configuration);
            Snapshot snapshot = Table.forPath(engine, path.toString()).getLatestSnapshot(engine);
            List<AddFile> files = filesOf(snapshot, engine);
            Map<String, Object> facts = new LinkedHashMap<>();
            facts.put("kind", "Delta");
            facts.put("location", path.toString());
            facts.put("partitionBy", snapshot.getPartitionColumnNames());
            facts.put("snapshot", Long.toString(snapshot.getVersion()));
            facts.put("dataFiles", files.size());
            facts.put("bytes", files.stream().mapToLong(AddFile::getSize).sum());
            return new Description(facts, columnsOf(snapshot));
        });
    }
}
