package dev.weir.lake.hive;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.FileSystems;
import dev.weir.lake.table.Locations;
import dev.weir.lake.table.TableColumn;
import dev.weir.lake.table.WriteMode;
import dev.weir.values.io.StagedFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Works out where a write's files go. A task stages each file for its partition's usual folder, but a partition that exists may lie
 * elsewhere, or be spelled otherwise, as {@code month=01} for {@code month=1}.
 */
final class HivePlacement {
    private final List<StagedFile> files = new ArrayList<>();
    private final Map<String, String> written = new TreeMap<>();
    private final Map<String, String> dropped = new TreeMap<>();
    private final List<String> replacedFolders = new ArrayList<>();

    HivePlacement(HiveWrite write, HiveTable target, List<CommitMessage> messages, IMetaStoreClient client)
            throws TException, IOException {
        Configuration configuration = target.configuration();
        HiveDefinition table = write.definition();
        Path location = write.location(configuration);
        List<StagedFile> staged = messages.stream()
                .flatMap(message -> StagedFile.parse(message.text()).stream())
                .toList();
        if (!table.isPartitioned()) {
            files.addAll(staged);
            replacedFolders.addAll(write.replaces(Map.of()) ? List.of(location.toString()) : List.of());
            return;
        }
        List<TableColumn> keys = table.partitionKeys();
        Map<String, Map<String, @Nullable Object>> present = write.isNew() ? Map.of() : table.partitionNames(client);
        Map<Map<String, @Nullable Object>, String> nameOfValues = new HashMap<>();
        present.forEach((name, values) -> nameOfValues.putIfAbsent(values, name));
        Map<String, List<StagedFile>> byPartition = staged.stream().collect(Collectors.groupingBy(file -> {
            String usual = usualNameOf(file, keys.size());
            return nameOfValues.getOrDefault(table.valuesOf(usual, keys), usual);
        }));
        Set<Map<String, @Nullable Object>> writtenValues = byPartition.keySet().stream()
                .map(name -> table.valuesOf(name, keys))
                .collect(Collectors.toSet());
        Set<String> replaced = present.entrySet().stream()
                .filter(each -> write.mode() == WriteMode.REPLACE_PARTITIONS
                        ? writtenValues.contains(each.getValue())
                        : write.replaces(each.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        if (!replaced.isEmpty()) {
            requireOwnFolders(table.partitions(present.keySet(), client), replaced, target);
        }
        Map<String, Partition> touched = table.partitions(
                present.keySet().stream()
                        .filter(name -> replaced.contains(name) || byPartition.containsKey(name))
                        .toList(),
                client);
        for (Map.Entry<String, Partition> partition : touched.entrySet()) {
            String folder = partition.getValue().getSd().getLocation();
            target.guard().check(Locations.path(folder, configuration));
            if (replaced.contains(partition.getKey())) {
                replacedFolders.add(folder);
            }
            if (!byPartition.containsKey(partition.getKey())) {
                dropped.put(partition.getKey(), folder);
            }
        }
        for (Map.Entry<String, List<StagedFile>> partition : byPartition.entrySet()) {
            Partition old = touched.get(partition.getKey());
            if (old == null) {
                addNew(partition.getKey(), partition.getValue(), target);
            } else {
                addTo(partition.getKey(), old.getSd(), partition.getValue(), table, configuration);
            }
        }
    }

    private static String usualNameOf(StagedFile file, int levels) {
        Deque<String> names = new ArrayDeque<>();
        for (Path folder = file.target().getParent(); names.size() < levels; folder = folder.getParent()) {
            names.push(folder.getName());
        }
        return String.join("/", names);
    }

    /** Replacing a partition removes all the files under its folder, which must hold none of a partition that stays. */
    private static void requireOwnFolders(Map<String, Partition> all, Set<String> replaced, HiveTable target)
            throws IOException {
        Set<Path> emptied = new HashSet<>();
        Set<Path> kept = new HashSet<>();
        for (Map.Entry<String, Partition> each : all.entrySet()) {
            (replaced.contains(each.getKey()) ? emptied : kept)
                    .add(Locations.path(each.getValue().getSd().getLocation(), target.configuration()));
        }
        for (Path folder : kept) {
            requireApart(folder, emptied, target.name());
        }
    }

    /** @throws UserException if a folder is one of some partitions' folders, or lies in one */
    static void requireApart(@Nullable Path folder, Set<Path> others, TableName table) {
        for (Path outer = folder; outer != null; outer = outer.getParent()) {
            if (others.contains(outer)) {
                throw new UserException("cannot use the table " + table + ", since " + FileSystems.show(outer)
                        + " holds the files of more than one partition. Give each a folder of its own.");
            }
        }
    }

    /**
     * Adds a new partition, and refuses if its folder already has files. Dropping a partition of an external table leaves its files behind,
     * and they must not become rows again.
     */
    private void addNew(String partition, List<StagedFile> staged, HiveTable target) throws IOException {
        Path folder = staged.get(0).target().getParent();
        if (!HiveCommit.filesIn(List.of(folder.toString()), target.configuration())
                .isEmpty()) {
            throw new UserException(
                    "will not register the partition " + partition + " of " + target.name() + ", since "
                            + FileSystems.show(folder)
                            + " has files that are not part of the table. Remove them, or add the partition in the metastore first.");
        }
        written.put(partition, folder.toString());
        files.addAll(staged);
    }

    private void addTo(
            String partition,
            StorageDescriptor stored,
            List<StagedFile> staged,
            HiveDefinition table,
            Configuration configuration)
            throws IOException {
        Path folder = Locations.path(stored.getLocation(), configuration);
        StorageDescriptor usual = table.table().getSd();
        if (HiveStorage.of(stored, table.name()) != HiveStorage.of(usual, table.name())
                || stored.getNumBuckets() > 0
                || (HiveStorage.of(usual, table.name()) == HiveStorage.TEXT
                        && !stored.getSerdeInfo()
                                .getParameters()
                                .equals(usual.getSerdeInfo().getParameters()))) {
            throw new UserException("cannot write the partition " + partition + " of " + table.name()
                    + ", which has another format than the table.");
        }
        for (StagedFile file : staged) {
            if (file.target().getParent().equals(folder)) {
                files.add(file);
            } else if (file instanceof StagedFile.Hidden hidden
                    && FileSystems.of(folder, configuration)
                            .getUri()
                            .equals(FileSystems.of(hidden.staged(), configuration)
                                    .getUri())) {
                files.add(new StagedFile.Hidden(
                        hidden.staged(), FileSystems.child(folder, file.target().getName())));
            } else {
                throw new UserException(
                        "cannot write the partition " + partition + " of " + table.name() + " at " + folder
                                + ". On an object store, or on another file system than its table's, a partition must lie in its usual folder.");
            }
        }
        written.put(partition, stored.getLocation());
    }

    List<StagedFile> files() {
        return files;
    }

    /** Returns the folder of each partition that gains or loses files and is kept, by partition name. */
    Map<String, String> written() {
        return written;
    }

    Map<String, String> dropped() {
        return dropped;
    }

    /** Returns the folders whose present files are removed. */
    List<String> replacedFolders() {
        return replacedFolders;
    }
}
