package dev.weir.lake.hive;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.connectors.write.PartitionNames;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.io.Listings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A Hive table as the metastore defines it. */
record HiveDefinition(TableName name, Table table) {
    static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";
    private static final int PARTITIONS_IN_A_CALL = 300;

    /** The columns that the files hold. */
    List<TableColumn> stored() {
        if (table.getSd().getColsSize() == 0
                || table.getSd().getCols().get(0).getType().equals("<derived from deserializer>")) {
            throw new UserException("cannot use the table " + name
                    + ": the metastore does not list its columns. Read its files with read-file.");
        }
        return table.getSd().getCols().stream().map(HiveTypes::columnOf).toList();
    }

    List<TableColumn> partitionKeys() {
        return table.getPartitionKeys().stream().map(HiveTypes::columnOf).toList();
    }

    List<TableColumn> columns() {
        return Stream.concat(stored().stream(), partitionKeys().stream()).toList();
    }

    boolean isPartitioned() {
        return table.getPartitionKeysSize() > 0;
    }

    /** @param stored the storage descriptor of the table, or of one of its partitions */
    Map<String, String> propertiesOf(StorageDescriptor stored) {
        Map<String, String> properties = new HashMap<>(table.getParameters());
        properties.putAll(stored.getSerdeInfo().getParameters());
        return properties;
    }

    /** The metastore's names of the partitions, each with its values by their keys. */
    Map<String, Map<String, @Nullable Object>> partitionNames(IMetaStoreClient client) throws TException {
        Map<String, Map<String, @Nullable Object>> names = new TreeMap<>();
        List<TableColumn> keys = partitionKeys();
        for (String partition : client.listPartitionNames(name.database(), name.table(), (short) -1)) {
            names.put(partition, valuesOf(partition, keys));
        }
        return names;
    }

    Map<String, @Nullable Object> valuesOf(String partition, List<TableColumn> keys) {
        Map<String, @Nullable Object> values = new HashMap<>();
        String[] folders = partition.split("/");
        for (int level = 0; level < keys.size(); level++) {
            try {
                values.put(
                        keys.get(level).name(),
                        PartitionNames.valueOf(
                                folders[level], new Field("", keys.get(level).type())));
            } catch (BadRecordException e) {
                throw new UserException(
                        "cannot use the partition " + partition + " of the table " + name + ": " + e.reason()
                                + ". Drop or rename it in the metastore.",
                        e);
            }
        }
        return values;
    }

    /** Returns the named partitions that exist, by name. */
    Map<String, Partition> partitions(Collection<String> names, IMetaStoreClient client) throws TException {
        List<String> all = List.copyOf(names);
        Map<String, Partition> found = new TreeMap<>();
        for (int first = 0; first < all.size(); first += PARTITIONS_IN_A_CALL) {
            for (Partition partition : client.getPartitionsByNames(
                    name.database(),
                    name.table(),
                    all.subList(first, Math.min(all.size(), first + PARTITIONS_IN_A_CALL)))) {
                found.put(
                        nameOf(
                                table.getPartitionKeys().stream()
                                        .map(FieldSchema::getName)
                                        .toList(),
                                partition.getValues()),
                        partition);
            }
        }
        return found;
    }

    /** The name that the metastore gives a partition, which is also its usual folder. */
    static String nameOf(List<String> keys, List<String> values) {
        return org.apache.hadoop.hive.metastore.utils.FileUtils.makePartName(keys, values);
    }

    /**
     * The files in a table's or a partition's folder, and in the folders inside it, which Hive makes for a union.
     */
    static List<FileStatus> filesIn(Path folder, Listings listings) throws IOException {
        List<FileStatus> files = new ArrayList<>();
        for (FileStatus entry : listings.entries(folder)) {
            if (!entry.getPath().getName().matches("(?s)[._].*")) {
                files.addAll(entry.isDirectory() ? filesIn(entry.getPath(), listings) : List.of(entry));
            }
        }
        files.sort(Comparator.comparing(FileStatus::getPath));
        return files;
    }
}
