package dev.weir.lake.hive;

import dev.weir.api.UserException;
import dev.weir.connectors.avro.AvroFormat;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.orc.OrcFormat;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.connectors.write.RecordFormat;
import dev.weir.lake.table.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** The formats that a Hive table's files may have, by the classes that the metastore names. */
public enum HiveStorage {
    PARQUET(
            "ql.io.parquet.serde.ParquetHiveSerDe",
            "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
            "ql.io.parquet.MapredParquetOutputFormat",
            ".parquet"),
    ORC("ql.io.orc.OrcSerde", "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", "ql.io.orc.OrcOutputFormat", ".orc"),
    AVRO(
            "serde2.avro.AvroSerDe",
            "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat",
            "ql.io.avro.AvroContainerOutputFormat",
            ".avro"),
    TEXT(
            "serde2.lazy.LazySimpleSerDe",
            "org.apache.hadoop.mapred.TextInputFormat",
            "ql.io.HiveIgnoreKeyTextOutputFormat",
            "");

    private static final String HIVE = "org.apache.hadoop.hive.";

    private final String serde;
    private final String input;
    private final String output;
    private final String extension;

    HiveStorage(String serde, String input, String output, String extension) {
        this.serde = HIVE + serde;
        this.input = input;
        this.output = HIVE + output;
        this.extension = extension;
    }

    /** @throws UserException if the storage descriptor names none of these formats */
    static HiveStorage of(StorageDescriptor stored, TableName table) {
        String own = stored.getSerdeInfo().getSerializationLib();
        return Stream.of(values())
                .filter(each -> each.serde.equals(own) && each.input.equals(stored.getInputFormat()))
                .findFirst()
                .orElseThrow(() -> new UserException("cannot use the table " + table + ": Weir lacks its format, " + own
                        + " with " + stored.getInputFormat() + ". It reads Parquet, ORC, Avro and delimited text."));
    }

    String extension() {
        return extension;
    }

    /** Returns the storage descriptor for a new table in this format. */
    StorageDescriptor descriptor(String location) {
        return new StorageDescriptor(
                new ArrayList<>(),
                location,
                input,
                output,
                false,
                -1,
                new SerDeInfo(null, serde, new HashMap<>(Map.of("serialization.format", "1"))),
                new ArrayList<>(),
                new ArrayList<>(),
                new HashMap<>());
    }

    /**
     * @param properties the table's properties, overridden by those of its serde
     * @param columns the columns that the files hold
     */
    TypedFormat reader(Map<String, String> properties, List<TableColumn> columns) {
        return this == TEXT
                ? new HiveTextFormat(TextDialect.of(properties), columns)
                : (TypedFormat) writer(properties, columns);
    }

    RecordFormat writer(Map<String, String> properties, List<TableColumn> columns) {
        for (String lacked : List.of("orc.force.positional.evolution", "parquet.column.index.access")) {
            if (Boolean.parseBoolean(properties.get(lacked))) {
                throw new UserException("cannot use a table with the property " + lacked
                        + ", since Weir matches columns by their names.");
            }
        }
        return switch (this) {
            case PARQUET -> new ParquetFormat(Compression.SNAPPY);
            case ORC -> new OrcFormat(Compression.GZIP);
            case AVRO -> new AvroFormat(Compression.SNAPPY);
            case TEXT -> new HiveTextFormat(TextDialect.of(properties), columns);
        };
    }
}
