package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.connectors.avro.AvroFormat;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.orc.OrcFormat;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.lake.table.Deletes;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFile;
import dev.weir.values.batch.FieldRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Describes the files that a table's manifests list for Weir's readers.
 *
 * @param schema the schema that the files are read in
 */
record IcebergFiles(Table table, org.apache.iceberg.Schema schema, TableHome home) {
    /** The most columns whose statistics are sent to the tasks with each file. */
    private static final int RANGED_COLUMNS = 32;

    private static final Set<TypeID> RANGED_TYPES =
            Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.DECIMAL, TypeID.DATE, TypeID.TIMESTAMP, TypeID.STRING);

    TableFile describe(DataFile file, List<DeleteFile> deletes) throws IOException {
        List<Deletes> applied = new ArrayList<>();
        for (DeleteFile each : deletes) {
            applied.add(
                    each.content() == FileContent.EQUALITY_DELETES
                            ? new EqualityDeletes(
                                    locate(each),
                                    formatOf(each),
                                    each.equalityFieldIds().stream()
                                            .map(this::compared)
                                            .toList())
                            : each.format() == FileFormat.PUFFIN
                                    ? new DeletionVector(locate(each), each.copyWithoutStats())
                                    : new PositionDeletes(locate(each), formatOf(each), file.location()));
        }
        // An Avro reader knows a row's position only if it has read the file from its start.
        return new TableFile(
                locate(file),
                formatOf(file),
                file.recordCount(),
                constantsOf(file),
                rangesOf(file),
                applied,
                file.format() != FileFormat.AVRO);
    }

    private InputFile locate(ContentFile<?> file) throws IOException {
        if (file.keyMetadata() != null) {
            throw new UserException("cannot read the table " + home.name() + ", whose files are encrypted.");
        }
        return Locations.file(
                Locations.path(file.location(), home.configuration()),
                file.fileSizeInBytes(),
                home.guard(),
                home.configuration());
    }

    private static TypedFormat formatOf(ContentFile<?> file) {
        return switch (file.format()) {
            case PARQUET -> new ParquetFormat(Compression.NONE);
            case ORC -> new OrcFormat(Compression.NONE);
            case AVRO -> new AvroFormat(Compression.NONE);
            default ->
                throw new UserException(
                        "cannot read " + file.location() + ": Weir lacks the format " + file.format() + ".");
        };
    }

    /** Finds a column that equality deletes compare. It searches older schemas too, since deletes on a dropped column still apply. */
    private TableColumn compared(int id) {
        return Stream.concat(
                        Stream.of(schema),
                        table.schemas().values().stream().sorted(Comparator.comparingInt(each -> -each.schemaId())))
                .flatMap(each -> IcebergTypes.columnsOf(each, table).stream())
                .filter(column -> column.id() == id)
                .findFirst()
                .orElseThrow(() -> new UserException("cannot read the table " + home.name()
                        + ": Weir lacks equality deletes on a member of a record."));
    }

    /** Returns the values of the file's identity partition columns, by name. A file that came from Hive does not hold those columns. */
    Map<String, @Nullable Object> constantsOf(DataFile file) {
        Map<String, @Nullable Object> constants = new HashMap<>();
        List<PartitionField> fields =
                requireNonNull(table.specs().get(file.specId())).fields();
        for (int position = 0; position < fields.size(); position++) {
            Types.NestedField source =
                    schema.asStruct().field(fields.get(position).sourceId());
            if (source != null && fields.get(position).transform().isIdentity()) {
                constants.put(
                        source.name(),
                        IcebergTypes.toWeir(source.type(), file.partition().get(position, Object.class)));
            }
        }
        return constants;
    }

    private Map<String, FieldRange> rangesOf(DataFile file) {
        Map<String, FieldRange> ranges = new HashMap<>();
        if (file.lowerBounds() == null || file.upperBounds() == null) {
            return ranges;
        }
        for (Types.NestedField field : schema.columns()) {
            ByteBuffer least = file.lowerBounds().get(field.fieldId());
            ByteBuffer most = file.upperBounds().get(field.fieldId());
            // The bounds of a date that has become a timestamp are still days.
            if (least != null
                    && most != null
                    && ranges.size() < RANGED_COLUMNS
                    && RANGED_TYPES.contains(field.type().typeId())
                    && (field.type().typeId() != TypeID.TIMESTAMP || least.remaining() == Long.BYTES)) {
                Long nulls = file.nullValueCounts() == null
                        ? null
                        : file.nullValueCounts().get(field.fieldId());
                ranges.put(
                        field.name(),
                        new FieldRange(boundOf(field, least), boundOf(field, most), nulls == null || nulls > 0, true));
            }
        }
        return ranges;
    }

    private static @Nullable Object boundOf(Types.NestedField field, ByteBuffer bytes) {
        return IcebergTypes.toWeir(field.type(), Conversions.fromByteBuffer(field.type(), bytes));
    }
}
