package dev.weir.lake.iceberg;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.write.Partitioner;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes one task's rows as Parquet files of a table, one for each partition. No reader sees them until a snapshot lists them. */
final class DataFileWriter implements Partitioner.Destination<List<@Nullable Object>>, Closeable {
    private final FileLayout layout;
    private final org.apache.iceberg.Schema schema;
    private final PartitionSpec spec;
    private final Schema stored;
    private final Schema withPartition;
    private final String prefix;
    private final Configuration configuration;
    private final Partitioner<List<@Nullable Object>> partitioner;
    private final Map<String, List<@Nullable Object>> written = new LinkedHashMap<>();

    /** @param prefix starts the names of its files */
    DataFileWriter(FileLayout layout, String prefix, TaskContext task, Configuration configuration) {
        this.layout = layout;
        this.schema = layout.schema();
        this.spec = layout.spec();
        this.stored = TableColumn.schemaToWrite(layout.columns(), layout.format());
        this.prefix = prefix;
        this.configuration = configuration;
        this.withPartition = spec.fields().stream()
                .map(field -> new Field("(partition " + field.fieldId() + ")", Type.ANY))
                .reduce(stored, Schema::with, (first, second) -> second);
        this.partitioner =
                new Partitioner<>(withPartition, stored.size(), layout.format().leastMemory(stored), this, task);
    }

    /** @param rows rows that already have the table's columns and types */
    void write(Batch rows, Rejects rejects) throws IOException {
        @Nullable Vector[] columns = rows.columns(withPartition.size());
        for (int position = 0; position < spec.fields().size(); position++) {
            columns[stored.size() + position] = transform(spec.fields().get(position), rows);
        }
        partitioner.write(rows.with(withPartition.shape(), columns), rejects);
    }

    @SuppressWarnings("unchecked") // A transform takes and gives the library's own values.
    private Vector transform(PartitionField field, Batch rows) {
        if (field.transform().isVoid()) {
            return ConstantVector.NULL;
        }
        Types.NestedField source = schema.findField(field.sourceId());
        Vector values = rows.column(stored.indexOf(source.name()));
        if (field.transform().isIdentity()) {
            return values;
        }
        Function<@Nullable Object, @Nullable Object> function =
                (Function<@Nullable Object, @Nullable Object>) field.transform().bind(source.type());
        org.apache.iceberg.types.Type result = field.transform().getResultType(source.type());
        VectorBuilder results = new VectorBuilder(rows.size());
        for (int i = 0; i < rows.count(); i++) {
            int row = rows.selection().rows()[i];
            // A vector holds a timestamp in microseconds, as Iceberg does, so it need not be converted to a date and a
            // time.
            boolean isMicros =
                    source.type().typeId() == TypeID.TIMESTAMP && values instanceof LongVector && !values.isNull(row);
            results.set(
                    row,
                    IcebergTypes.toWeir(
                            result,
                            function.apply(
                                    isMicros
                                            ? (Object) ((LongVector) values).values()[row]
                                            : toIceberg(source.type(), values.value(row)))));
        }
        return results.build();
    }

    private static @Nullable Object toIceberg(org.apache.iceberg.types.Type type, @Nullable Object value) {
        try {
            return IcebergTypes.toIceberg(type, value);
        } catch (BadRecordException e) {
            throw new UserException("a value names no partition: " + e.reason() + ".", e);
        }
    }

    @Override
    public List<@Nullable Object> partitionOf(Batch batch, int row) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Types.NestedField field : spec.partitionType().fields()) {
            values.add(toIceberg(
                    field.type(), batch.column(stored.size() + values.size()).value(row)));
        }
        return values;
    }

    @Override
    public RecordFormat.Writer open(List<@Nullable Object> partition, long memory) throws IOException {
        String location = String.format(Locale.ROOT, "%s/%s-%05d.parquet", layout.folder(), prefix, written.size());
        written.put(location, partition);
        return layout.format()
                .open(
                        Locations.path(location, configuration),
                        stored,
                        IcebergTypes.idsOf(schema.columns(), List.of()),
                        memory,
                        configuration);
    }

    /** Closes the files, and describes each for a manifest. */
    List<DataFile> finish() throws IOException {
        partitioner.finish();
        TableFileIO io = TableFileIO.of(configuration);
        MetricsConfig metrics =
                MetricsConfig.from(layout.properties(), schema, org.apache.iceberg.SortOrder.unsorted());
        List<DataFile> files = new ArrayList<>();
        for (Map.Entry<String, List<@Nullable Object>> file : written.entrySet()) {
            FileSystems.sync(Locations.path(file.getKey(), configuration));
            PartitionData partition = new PartitionData(spec.partitionType());
            IntStream.range(0, partition.size())
                    .forEach(position -> partition.set(position, file.getValue().get(position)));
            org.apache.iceberg.io.InputFile input = io.newInputFile(file.getKey());
            files.add(DataFiles.builder(spec)
                    .withPath(file.getKey())
                    .withFormat(FileFormat.PARQUET)
                    .withFileSizeInBytes(input.getLength())
                    .withPartition(partition)
                    .withMetrics(ParquetUtil.fileMetrics(input, metrics))
                    .build());
        }
        return files;
    }

    @Override
    public void close() throws IOException {
        partitioner.close();
    }
}
