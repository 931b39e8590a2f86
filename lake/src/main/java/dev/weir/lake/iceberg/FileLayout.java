package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.parquet.ParquetFormat;
import dev.weir.lake.table.TableColumn;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/**
 * What a task must know to write a table's files.
 *
 * @param schemaJson the columns that the files hold
 * @param folder where this write's files go. No other write uses it
 * @param properties the table properties that concern its files
 */
record FileLayout(String schemaJson, String specJson, String folder, Map<String, String> properties)
        implements Serializable {
    static FileLayout of(Table table, org.apache.iceberg.Schema written) {
        Map<String, String> properties = new HashMap<>(table.properties());
        properties
                .keySet()
                .removeIf(key ->
                        !key.startsWith("write.metadata.metrics.") && !key.equals(TableProperties.PARQUET_COMPRESSION));
        for (org.apache.iceberg.PartitionField field : table.spec().fields()) {
            if (!field.transform().isVoid() && written.asStruct().field(field.sourceId()) == null) {
                throw new UserException("cannot write to a table that is partitioned by \"" + field.name()
                        + "\", which comes from a member of a record or from a type that Weir cannot write.");
            }
        }
        // The names sort by time, which helps whoever looks at the folder.
        String name = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:Z]", "") + "-"
                + UUID.randomUUID();
        return new FileLayout(
                SchemaParser.toJson(written),
                PartitionSpecParser.toJson(table.spec()),
                table.locationProvider().newDataLocation(name),
                properties);
    }

    org.apache.iceberg.Schema schema() {
        return SchemaParser.fromJson(schemaJson);
    }

    PartitionSpec spec() {
        return PartitionSpecParser.fromJson(schema(), specJson);
    }

    List<TableColumn> columns() {
        return IcebergTypes.columnsOf(schema().columns(), null);
    }

    ParquetFormat format() {
        return new ParquetFormat(
                switch (properties
                        .getOrDefault(TableProperties.PARQUET_COMPRESSION, "gzip")
                        .toLowerCase(Locale.ROOT)) {
                    case "gzip" -> Compression.GZIP;
                    case "zstd" -> Compression.ZSTD;
                    case "uncompressed" -> Compression.NONE;
                    default -> Compression.SNAPPY;
                });
    }
}
