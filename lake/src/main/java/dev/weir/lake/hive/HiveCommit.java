package dev.weir.lake.hive;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.connectors.write.PartitionNames;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.WriteMode;
import dev.weir.values.io.Listings;
import dev.weir.values.io.StagedFile;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;

/**
 * The steps that commit a write to a Hive table. They are worked out before the run decides to commit, are kept in the sink's staging
 * folder, and can each be repeated. New files appear before old ones are removed, so a crash in between duplicates rows until the run is
 * finished, and never loses any.
 *
 * @param table the definition that the table is to have, in Thrift's binary form
 * @param added the new files, as {@link StagedFile#format} writes them
 * @param removed the URIs of the files that are replaced
 * @param written the folder of each partition that gains or loses files and is kept, by partition name
 * @param dropped the folder of each partition that is dropped, by partition name
 */
record HiveCommit(
        byte[] table,
        boolean createsTable,
        String added,
        List<String> removed,
        Map<String, String> written,
        Map<String, String> dropped) {
    /** An empty file in the staging folder, whose time is the run's start by the clock of the table's own file system. */
    static final String STARTED = "started";

    /** What the name of a run's staging folder in the table starts with. The run's id follows. */
    static final String STAGING = "_weir-";

    /**
     * An empty marker file in the run's staging folder. It exists while the table may have both the new files and those that they replace.
     */
    private static final String REPLACING = "replacing";

    private static final String FILE = "hive-1.json";
    private static final String CREATED_BY = "weir.run-id";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The table and partition properties that hold statistics. Hive and Spark answer a count from them without reading a file. */
    private static final Pattern STATISTICS = Pattern.compile(
            "COLUMN_STATS_ACCURATE|numRows|rawDataSize|numFiles|totalSize|spark\\.sql\\.statistics\\..*");

    static Path usualFolder(Path table, String partition) {
        return partition.isEmpty()
                ? table
                : Stream.of(partition.split("/")).reduce(table, FileSystems::child, (parent, child) -> child);
    }

    static List<FileStatus> filesIn(Collection<String> folders, Configuration configuration) throws IOException {
        List<FileStatus> files = new ArrayList<>();
        try (Listings listings = new Listings(configuration, false)) {
            for (String location : folders) {
                Path folder = Locations.path(location, configuration);
                if (FileSystems.of(folder, configuration).exists(folder)) {
                    files.addAll(HiveDefinition.filesIn(folder, listings));
                }
            }
        }
        return files;
    }

    /** @throws CommitConflictException if the table, or a folder that is replaced, has changed since the run began */
    static HiveCommit plan(HiveWrite write, HiveTable target, Path stagingFolder, List<CommitMessage> messages)
            throws IOException {
        Configuration configuration = target.configuration();
        Optional<Table> now = target.metastore().find(target.name());
        if (!now.map(HiveCommit::layoutOf).equals(target.present().map(HiveCommit::layoutOf))) {
            throw conflict(target, "another writer has made, dropped or altered it since the run began");
        }
        HivePlacement placement = target.metastore().call(client -> new HivePlacement(write, target, messages, client));
        List<FileStatus> replaced = filesIn(placement.replacedFolders(), configuration);
        long started = FileSystems.of(stagingFolder, configuration)
                .getFileStatus(new Path(stagingFolder, STARTED))
                .getModificationTime();
        for (FileStatus file : replaced) {
            if (write.isIncrement() && (write.mode() != WriteMode.REPLACE || write.replaced() != null)) {
                throw conflict(
                        target,
                        "an incremental source's new rows would replace its earlier ones in "
                                + FileSystems.show(file.getPath().getParent()) + ". Use `mode: append`");
            } else if (file.getModificationTime() > started) {
                throw conflict(
                        target,
                        "another writer has added " + FileSystems.show(file.getPath())
                                + " since the run began, and its rows would be lost. Run again");
            }
        }
        try {
            return new HiveCommit(
                    new TSerializer().serialize(write.table()),
                    write.isNew(),
                    StagedFile.format(placement.files()),
                    replaced.stream()
                            .map(file -> file.getPath().toUri().toString())
                            .toList(),
                    placement.written(),
                    placement.dropped());
        } catch (TException e) {
            throw new IOException(e);
        }
    }

    /** @throws UserException if a run has published new files in the table, and not yet removed the old ones */
    static void requireNoneHalfDone(TableName name, Path location, Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(location, configuration);
        for (FileStatus folder : system.exists(location)
                ? system.listStatus(location, path -> path.getName().startsWith(STAGING))
                : new FileStatus[0]) {
            if (system.exists(new Path(folder.getPath(), REPLACING))) {
                String run =
                        folder.getPath().getName().substring(STAGING.length()).replaceFirst("-sink-[0-9]+$", "");
                throw UserException.lacking("cannot read the table " + name + " while the run " + run
                        + " replaces its files. If that run has died, finish it: run its pipeline with --resume " + run
                        + ".");
            }
        }
    }

    private static List<Object> layoutOf(Table table) {
        return List.of(
                table.getSd().getCols(),
                table.getPartitionKeys(),
                table.getSd().getLocation(),
                table.getSd().getSerdeInfo());
    }

    private static CommitConflictException conflict(HiveTable target, String reason) {
        return new CommitConflictException("cannot commit to the table " + target.name() + ": " + reason + ".", null);
    }

    void write(Sink.Staging staging) throws IOException {
        FileSystems.writeWhole(
                new Path(staging.folder(), FILE),
                JSON.writeValueAsString(this),
                FileSystems.of(staging.folder(), staging.configuration()));
    }

    static HiveCommit read(Sink.Staging staging) throws IOException {
        return JSON.readValue(
                FileSystems.readWhole(
                                new Path(staging.folder(), FILE),
                                FileSystems.of(staging.folder(), staging.configuration()))
                        .orElseThrow(() -> new UserException("finds that what it had staged has gone.")),
                HiveCommit.class);
    }

    /**
     * Carries out the commit. The partitions are added first, so that no row has changed if the metastore refuses one.
     *
     * @param stagingFolder the run's staging folder inside the table's folder
     */
    void carryOut(HiveTable target, String runId, Path stagingFolder) throws IOException {
        Configuration configuration = target.configuration();
        HiveDefinition definition =
                new HiveDefinition(target.name(), target.metastore().call(client -> define(target, runId, client)));
        boolean unused = target.metastore().call(client -> {
            register(definition, client);
            return true;
        });
        Path marker = new Path(stagingFolder, REPLACING);
        FileSystem own = FileSystems.of(marker, configuration);
        if (!removed.isEmpty()) {
            own.create(marker, true).close();
        }
        StagedFile.publish(StagedFile.parse(added), configuration);
        unused = dropped.isEmpty()
                || target.metastore().call(client -> {
                    for (String partition :
                            definition.partitions(dropped.keySet(), client).keySet()) {
                        client.dropPartition(
                                target.name().database(), target.name().table(), partition, false);
                    }
                    return true;
                });
        for (String location : removed) {
            Path file = new Path(URI.create(location));
            FileSystem system = FileSystems.of(file, configuration);
            // The trash is skipped on an object store, where moving a file to it would copy the file.
            if (system.exists(file)
                    && (FileSystems.isObjectStore(file) || !Trash.moveToAppropriateTrash(system, file, configuration))
                    && !system.delete(file, false)) {
                throw new IOException("Cannot delete " + FileSystems.show(file));
            }
        }
        own.delete(marker, false);
        for (String location : dropped.values()) {
            Path folder = Locations.path(location, configuration);
            FileSystems.prune(folder, FileSystems.of(folder, configuration));
        }
    }

    /** Makes the table, or gives it its new columns and takes its statistics away. */
    private Table define(HiveTable target, String runId, IMetaStoreClient client) throws TException, IOException {
        Table wanted = new Table();
        new TDeserializer().deserialize(wanted, table);
        Optional<Table> present = Metastore.find(target.name(), client);
        if (present.isEmpty() && createsTable) {
            wanted.putToParameters(CREATED_BY, runId);
            wanted.putToParameters("DO_NOT_UPDATE_STATS", "true");
            client.createTable(wanted);
            present = Metastore.find(target.name(), client);
        }
        if (present.isEmpty()
                || (createsTable && !runId.equals(present.get().getParameters().get(CREATED_BY)))) {
            throw conflict(target, "another writer has made or dropped it since the run began");
        }
        Table altered = present.get();
        List<org.apache.hadoop.hive.metastore.api.FieldSchema> columns =
                altered.getSd().getCols();
        boolean changesColumns = !createsTable
                && columns.size() <= wanted.getSd().getColsSize()
                && !columns.equals(wanted.getSd().getCols());
        if (changesColumns) {
            altered.getSd().setCols(wanted.getSd().getCols());
        }
        if (removeStatistics(altered.getParameters()) || changesColumns) {
            // Hive reads a partition by its own list of columns, which cascading brings up to date.
            client.alter_table_with_environmentContext(
                    target.name().database(),
                    target.name().table(),
                    altered,
                    new EnvironmentContext(
                            Map.of("DO_NOT_UPDATE_STATS", "true", "CASCADE", Boolean.toString(changesColumns))));
        }
        return altered;
    }

    private static boolean removeStatistics(Map<String, String> parameters) {
        return parameters.keySet().removeIf(key -> STATISTICS.matcher(key).matches());
    }

    private void register(HiveDefinition definition, IMetaStoreClient client) throws TException {
        TableName name = definition.name();
        Map<String, Partition> present = definition.partitions(written.keySet(), client);
        List<Partition> missing = new ArrayList<>();
        written.forEach((partition, folder) -> {
            if (!present.containsKey(partition)) {
                StorageDescriptor stored = definition.table().getSd().deepCopy();
                stored.setLocation(folder);
                List<String> values = Stream.of(partition.split("/"))
                        .map(level -> PartitionNames.unescape(level.substring(level.indexOf('=') + 1)))
                        .toList();
                missing.add(new Partition(values, name.database(), name.table(), 0, 0, stored, new HashMap<>()));
            }
        });
        if (!missing.isEmpty()) {
            client.add_partitions(missing, true, false);
        }
        List<Partition> stale = present.values().stream()
                .filter(partition -> removeStatistics(partition.getParameters()))
                .toList();
        if (!stale.isEmpty()) {
            client.alter_partitions(
                    name.database(),
                    name.table(),
                    stale,
                    new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true")));
        }
    }
}
