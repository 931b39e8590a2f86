package dev.weir.lake.stage;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.lake.delta.DeltaTable;
import dev.weir.lake.hive.HiveSite;
import dev.weir.lake.hive.HiveStorage;
import dev.weir.lake.hive.HiveTable;
import dev.weir.lake.hive.Metastore;
import dev.weir.lake.hive.TableName;
import dev.weir.lake.iceberg.CatalogHome;
import dev.weir.lake.iceberg.IcebergTable;
import dev.weir.lake.iceberg.PathHome;
import dev.weir.lake.table.LakeTable;
import dev.weir.lake.table.Locations;
import dev.weir.values.io.TableFormats;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.Table;

/** Finds out what kind of table an address leads to, and refuses by name the kinds that Weir lacks. */
public record TableFinder(Configuration configuration, Locations.Guard guard) {
    /** Finds the table at an address. A table that does not exist yet is treated as an Iceberg table. */
    public LakeTable find(TableAddress address) throws IOException {
        return find(address, Optional.empty());
    }

    /** @param newHiveFormat present if a table that does not exist yet is to be a Hive table */
    LakeTable find(TableAddress address, Optional<HiveStorage> newHiveFormat) throws IOException {
        String uri = address.path().isPresent() ? "" : address.login().uri(configuration);
        if (uri.startsWith("thrift:")) {
            return inHive(
                    new Metastore(uri, HiveSite.addedTo(configuration)),
                    TableName.parse(address.table().orElseThrow()),
                    newHiveFormat);
        } else if (newHiveFormat.isPresent()) {
            throw new UserException("has `kind: hive`, which needs a `table` in a Hive metastore.");
        } else if (address.table().isPresent()) {
            return new IcebergTable(CatalogHome.inRest(
                    address.table().get(), address.login().restProperties(uri), configuration, guard));
        }
        return atPath(FileSystems.qualify(address.path().orElseThrow(), configuration));
    }

    private LakeTable atPath(Path path) throws IOException {
        FileSystem system = FileSystems.of(path, configuration);
        boolean exists = system.exists(path);
        TableFormats formats = new TableFormats(system, "keep a table inside");
        String kind = exists && system.getFileStatus(path).isDirectory() ? formats.kindOf(path) : "";
        if (kind.equals("a Delta")) {
            return new DeltaTable(path, configuration, guard);
        } else if (kind.equals("a Hudi")) {
            throw lacks(FileSystems.show(path), "a Hudi table");
        } else if (kind.isEmpty()) {
            formats.requireOutside(path);
            // A run that failed, or one that is still at work, may have made a new table's two folders.
            for (FileStatus entry : exists ? system.listStatus(path) : new FileStatus[0]) {
                if (!FileSystems.isHidden(entry)
                        && !(entry.isDirectory()
                                && Set.of("data", "metadata")
                                        .contains(entry.getPath().getName()))) {
                    throw new UserException(
                            "finds plain files at " + FileSystems.show(path)
                                    + ", and no table. Use read-file and write-file for those, or give the table another path.");
                }
            }
        }
        return new IcebergTable(new PathHome(path, configuration, guard));
    }

    private LakeTable inHive(Metastore metastore, TableName name, Optional<HiveStorage> newHiveFormat)
            throws IOException {
        Optional<Table> present = metastore.find(name);
        Map<String, String> properties = present.map(Table::getParameters).orElse(Map.of());
        String provider =
                properties.getOrDefault("spark.sql.sources.provider", "").toLowerCase(Locale.ROOT);
        if (present.isEmpty() ? newHiveFormat.isEmpty() : "iceberg".equalsIgnoreCase(properties.get("table_type"))) {
            return new IcebergTable(CatalogHome.inHive(name.toString(), metastore.uri(), metastore.login(), guard));
        } else if (provider.equals("delta")
                || properties.getOrDefault("storage_handler", "").contains("delta")) {
            org.apache.hadoop.hive.metastore.api.StorageDescriptor stored =
                    present.orElseThrow().getSd();
            return new DeltaTable(
                    Locations.path(
                            stored.getSerdeInfo().getParameters().getOrDefault("path", stored.getLocation()),
                            configuration),
                    configuration,
                    guard);
        } else if (present.isPresent()) {
            requirePlain(present.get(), name, provider);
        }
        return new HiveTable(metastore, name, present, newHiveFormat.orElse(HiveStorage.PARQUET), configuration, guard);
    }

    private static void requirePlain(Table table, TableName name, String provider) {
        Map<String, String> properties = table.getParameters();
        if (String.valueOf(table.getTableType()).endsWith("_VIEW")) {
            throw lacks(name, "a view");
        } else if (Boolean.parseBoolean(properties.get("transactional"))) {
            throw lacks(name, "a Hive ACID table");
        } else if (provider.contains("hudi")
                || String.valueOf(table.getSd().getInputFormat()).contains("hudi")) {
            throw lacks(name, "a Hudi table");
        } else if (properties.containsKey("storage_handler")) {
            throw lacks(name, "a table of the storage handler " + properties.get("storage_handler"));
        } else if (!Set.of("", "hive", "parquet", "orc").contains(provider)) {
            throw lacks(name, "a table of Spark's own " + provider + " source");
        } else if (properties.containsKey("spark.sql.sources.schema.numPartCols")
                && !provider.isEmpty()
                && !"catalog".equals(properties.get("spark.sql.partitionProvider"))) {
            throw lacks(name, "a table of Spark's whose partitions are not in the metastore");
        }
    }

    private static UserException lacks(Object table, String kind) {
        return new UserException(
                "cannot use " + table + ", which is " + kind
                        + ". Weir reads Iceberg, Delta and plain Hive tables. Copy it into one of those with the engine that wrote it.");
    }

    /** Connects to the metastore or the REST catalog, and returns a description of it. */
    static String test(CatalogLogin login, Configuration configuration) throws IOException {
        String uri = login.uri(configuration);
        return uri.startsWith("thrift:")
                ? new Metastore(uri, HiveSite.addedTo(configuration)).test()
                : CatalogHome.inRest("any", login.restProperties(uri), configuration, Locations.Guard.NONE)
                        .use("look for", session -> "An Iceberg REST catalog");
    }
}
