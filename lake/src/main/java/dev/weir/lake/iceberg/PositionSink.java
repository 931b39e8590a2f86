package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Authenticated;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.api.value.Text;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.connectors.write.ReplacedRows;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.LongIterator;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * The step that deletes rows of a table. It takes rows that end in {@link TableColumn#FILE} and {@link TableColumn#POSITION}, and writes a
 * file of position deletes for each data file.
 *
 * @param dataFiles the locations of the data files, indexed by file number
 * @param only the condition that a row must meet to be deleted, or null to delete every row that arrives
 */
record PositionSink(
        FileLayout layout, List<String> dataFiles, @Nullable ReplacedRows only) implements Sink, Authenticated {
    private static final long WRITER_MEMORY = 16 << 20;

    @Override
    public EventWriter open(Staging staging, String attempt, TaskContext task) {
        Map<Long, Roaring64NavigableMap> deleted = new TreeMap<>();
        StringBuilder message = new StringBuilder();
        return new BatchWriter() {
            @Override
            public void write(Batch batch, Rejects rejects) throws IOException {
                RowErrors errors = new RowErrors(batch);
                Selection rows = only == null ? batch.selection() : only.select(batch, errors);
                errors.report(batch, rejects, (from, to) -> {});
                Vector files = batch.column(batch.shape().size() - 2);
                Vector positions = batch.column(batch.shape().size() - 1);
                for (int i = 0; i < rows.count(); i++) {
                    int row = rows.rows()[i];
                    deleted.computeIfAbsent((Long) files.value(row), unused -> new Roaring64NavigableMap())
                            .addLong((Long) requireNonNull(positions.value(row)));
                }
            }

            @Override
            public void finish() throws IOException {
                for (Map.Entry<Long, Roaring64NavigableMap> file : deleted.entrySet()) {
                    String location = layout.folder() + "/" + attempt + "-deletes-" + file.getKey() + ".parquet";
                    message.append(writeFile(
                                    location,
                                    dataFiles.get(file.getKey().intValue()),
                                    file.getValue(),
                                    task,
                                    staging.configuration())
                            .format());
                }
            }

            @Override
            public String commitMessage() {
                return message.toString();
            }
        };
    }

    private TaskFiles.Deleted writeFile(
            String location,
            String dataFile,
            Roaring64NavigableMap positions,
            TaskContext task,
            Configuration configuration)
            throws IOException {
        Path path = Locations.path(location, configuration);
        Schema schema = TableColumn.schemaOf(PositionDeletes.COLUMNS);
        Map<List<String>, Integer> ids = PositionDeletes.COLUMNS.stream()
                .collect(Collectors.toMap(column -> List.of(column.name()), TableColumn::id));
        try (RecordFormat.Writer writer = layout.format().open(path, schema, ids, WRITER_MEMORY, configuration)) {
            for (LongIterator rest = positions.getLongIterator(); rest.hasNext(); ) {
                long[] some = new long[TaskContext.DEFAULT_BATCH_ROWS];
                int count = 0;
                while (count < some.length && rest.hasNext()) {
                    some[count++] = rest.next();
                }
                Vector[] columns = {
                    new ConstantVector(Text.of(dataFile)), new LongVector(LongVector.Kind.NUMBER, some, null)
                };
                writer.write(new Batch(schema.shape(), count, columns, Origins.of(task.metadata())), Rejects.THROWN);
                task.progress((long) count * Long.BYTES);
            }
            writer.finish();
        }
        FileSystems.sync(path);
        return new TaskFiles.Deleted(
                location,
                FileSystems.of(path, configuration).getFileStatus(path).getLen(),
                positions.getLongCardinality(),
                dataFile);
    }

    @Override
    public void addTokens(Credentials credentials, Configuration configuration) throws IOException {
        Locations.addTokens(layout.folder(), credentials, configuration);
    }
}
