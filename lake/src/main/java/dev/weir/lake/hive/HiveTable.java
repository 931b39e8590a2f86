package dev.weir.lake.hive;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.lake.table.LakeTable;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.ReadRequest;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.TableFile;
import dev.weir.lake.table.TableScan;
import dev.weir.lake.table.WriteRequest;
import dev.weir.values.io.Listings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * A native Hive table, as opposed to an Iceberg or a Delta table in the metastore.
 *
 * @param present the metastore's definition, or empty if there is no such table yet
 * @param newFormat the file format to use if the table has to be created
 */
public record HiveTable(
        Metastore metastore,
        TableName name,
        Optional<Table> present,
        HiveStorage newFormat,
        Configuration configuration,
        Locations.Guard guard)
        implements LakeTable {
    private HiveDefinition definition() {
        return new HiveDefinition(
                name, present.orElseThrow(() -> UserException.lacking("finds no table " + name + ".")));
    }

    /** A folder of the table, with the values that its partition has. */
    private record Folder(Path path, StorageDescriptor stored, Map<String, @Nullable Object> values) {}

    @Override
    public TableScan scan(ReadRequest request) throws IOException {
        if (request.readsThePast() || request.since().isPresent()) {
            throw new UserException("reads the Hive table " + name
                    + ", which has no snapshots. `snapshot`, `as-of` and `mark` need an Iceberg or a Delta table.");
        }
        HiveDefinition table = definition();
        HiveStorage.of(table.table().getSd(), name);
        List<Folder> folders = foldersOf(table, request);
        for (Folder folder : folders) {
            guard.check(folder.path());
        }
        Set<Path> paths = folders.stream().map(Folder::path).collect(Collectors.toSet());
        for (Path path : paths) {
            HivePlacement.requireApart(path.getParent(), paths, name);
        }
        List<TableColumn> stored = table.stored();
        boolean hasText =
                folders.stream().anyMatch(folder -> HiveStorage.of(folder.stored(), name) == HiveStorage.TEXT);
        List<TableFile> files = new ArrayList<>();
        try (Listings listings = new Listings(configuration, false)) {
            listings.prefetch(folders.stream().map(Folder::path).toList());
            for (Folder folder : folders) {
                TypedFormat format =
                        HiveStorage.of(folder.stored(), name).reader(table.propertiesOf(folder.stored()), stored);
                for (FileStatus file : list(folder, listings)) {
                    // Hive writes a file with no bytes where a task has no rows.
                    if (file.getLen() > 0) {
                        guard.check(file.getPath());
                        files.add(new TableFile(
                                InputFile.of(file),
                                format,
                                -1,
                                folder.values(),
                                Map.of(),
                                List.of(),
                                !(format instanceof HiveTextFormat text)
                                        || text.isSplittable(file.getPath(), configuration)));
                    }
                }
            }
        }
        HiveCommit.requireNoneHalfDone(
                name, Locations.path(table.table().getSd().getLocation(), configuration), configuration);
        List<TableColumn> read = Stream.concat(
                        stored.stream().map(column -> hasText ? HiveTextFormat.asRead(column) : column),
                        table.partitionKeys().stream())
                .toList();
        return new TableScan(
                read,
                TableColumn.schemaOf(table.columns()),
                files,
                request.context().zone(),
                "");
    }

    private List<Folder> foldersOf(HiveDefinition table, ReadRequest request) throws IOException {
        if (!table.isPartitioned()) {
            return List.of(new Folder(
                    Locations.path(table.table().getSd().getLocation(), configuration),
                    table.table().getSd(),
                    Map.of()));
        }
        Predicate<Map<String, @Nullable Object>> isWanted =
                request.partitionFilter(TableColumn.schemaOf(table.partitionKeys()));
        return metastore.call(client -> {
            Map<String, Map<String, @Nullable Object>> names = table.partitionNames(client);
            names.values().removeIf(isWanted.negate());
            return table.partitions(names.keySet(), client).entrySet().stream()
                    .map(each -> new Folder(
                            Locations.path(each.getValue().getSd().getLocation(), configuration),
                            each.getValue().getSd(),
                            requireNonNull(names.get(each.getKey()))))
                    .toList();
        });
    }

    /** Lists a folder's files, and fails if the folder is missing. Hive would read it as empty, and so silently lose its rows. */
    private List<FileStatus> list(Folder folder, Listings listings) throws IOException {
        try {
            return HiveDefinition.filesIn(folder.path(), listings);
        } catch (FileNotFoundException e) {
            throw UserException.lacking(
                    "cannot read the table " + name + ", whose folder " + FileSystems.show(folder.path())
                            + " is missing. If it is meant to be empty, make the folder, or drop its partition.",
                    e);
        }
    }

    @Override
    public Sink write(WriteRequest request) throws IOException {
        return new HiveSink(this, HiveWrite.plan(this, request));
    }

    @Override
    public Sink recovering() {
        return new HiveSink(this, null);
    }

    @Override
    public Description describe() throws IOException {
        HiveDefinition table = definition();
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put(
                "kind",
                "Hive, " + HiveStorage.of(table.table().getSd(), name).name().toLowerCase(Locale.ROOT));
        facts.put("location", table.table().getSd().getLocation());
        facts.put("partitionBy", TableColumn.schemaOf(table.partitionKeys()).names());
        if (table.isPartitioned()) {
            facts.put(
                    "partitions",
                    metastore.call(client -> table.partitionNames(client).size()));
        }
        return new Description(facts, table.columns());
    }
}
