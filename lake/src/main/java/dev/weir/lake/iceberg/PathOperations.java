package dev.weir.lake.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * The versions of a table at a bare path, laid out as Iceberg's Hadoop tables are. A commit creates {@code metadata/vN.metadata.json} only if it
 * does not exist. The library's own rename would overwrite another writer's commit on a local disk or on S3.
 */
final class PathOperations implements TableOperations {
    private static final Pattern VERSION = Pattern.compile("v([0-9]{1,9})(\\.gz)?\\.metadata\\.json(\\.gz)?");
    private static final String IF_ABSENT = "fs.option.create.conditional.overwrite";
    private static final String HINT = "version-hint.text";
    private static final Set<String> RENAMES_ATOMICALLY =
            Set.of("hdfs", "viewfs", "webhdfs", "swebhdfs", "ofs", "o3fs");

    private final Path folder;
    private final FileSystem system;
    private final TableFileIO io;
    private @Nullable TableMetadata current;
    private int version;

    PathOperations(Path table, TableFileIO io) throws IOException {
        this.folder = new Path(table, "metadata");
        this.system = FileSystems.of(table, io.getConf());
        this.io = io;
    }

    @Override
    public @Nullable TableMetadata current() {
        return current == null ? refresh() : current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        try {
            int latest = version > 0 ? version : firstGuess();
            while (fileOf(latest + 1).isPresent()) {
                latest++;
            }
            if (latest != version || (current == null && latest > 0)) {
                current = TableMetadataParser.read(
                        io, fileOf(latest).orElseThrow().toString());
                version = latest;
            }
            return current;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the version from which to search for the latest. It is the hint's version, which may be behind. If the hint is damaged or
     * absent, the folder is listed instead.
     */
    private int firstGuess() throws IOException {
        String hint =
                FileSystems.readWhole(new Path(folder, HINT), system).orElse("").strip();
        if (hint.matches("[0-9]{1,9}") && fileOf(Integer.parseInt(hint)).isPresent()) {
            return Integer.parseInt(hint);
        }
        int latest = 0;
        for (FileStatus file : system.exists(folder) ? system.listStatus(folder) : new FileStatus[0]) {
            Matcher name = VERSION.matcher(file.getPath().getName());
            if (name.matches()) {
                latest = Math.max(latest, Integer.parseInt(name.group(1)));
            } else if (file.getPath().getName().endsWith(".metadata.json")) {
                throw new UserException(
                        "cannot use " + FileSystems.show(folder.getParent())
                                + " by its path: it is an Iceberg table of a catalog, and only that knows its current version. Give its `table` and its `metastore`.");
            }
        }
        return latest;
    }

    private Optional<Path> fileOf(int number) throws IOException {
        for (String extension : List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz")) {
            Path file = new Path(folder, "v" + number + extension);
            if (system.exists(file)) {
                return Optional.of(file);
            }
        }
        return Optional.empty();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // The library tells versions apart by identity.
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
        if (base != refresh()) {
            throw new CommitFailedException("Another writer has committed first");
        } else if (base == metadata) {
            return;
        } else if (!metadata.property("write.metadata.compression-codec", "none")
                .equalsIgnoreCase("none")) {
            throw new UserException(
                    "cannot write a table at a path whose metadata is compressed, since another writer's commit would have another name.");
        }
        int number = version + 1;
        Path file = new Path(folder, "v" + number + ".metadata.json");
        String json = TableMetadataParser.toJson(metadata);
        try {
            io.sync();
            if (!createIfAbsent(file, json)) {
                throw new CommitFailedException("Another writer has committed first");
            }
        } catch (IOException e) {
            throw new CommitStateUnknownException(e);
        }
        current = null;
        writeHint(number);
    }

    /** Creates the file atomically. Returns false if another writer has created it. */
    private boolean createIfAbsent(Path file, String text) throws IOException {
        Path draft = new Path(folder, "." + UUID.randomUUID() + ".tmp");
        try {
            if (FileSystems.isObjectStore(file)) {
                org.apache.hadoop.fs.FSDataOutputStreamBuilder<?, ?> creation = system.createFile(file);
                try (OutputStream out =
                        creation.overwrite(true).must(IF_ABSENT, true).build()) {
                    out.write(text.getBytes(UTF_8));
                }
                return true;
            }
            FileSystems.writeWhole(draft, text, system);
            if (FileSystems.isLocal(file)) {
                FileSystems.sync(draft);
                Files.createLink(FileSystems.toLocal(file), FileSystems.toLocal(draft));
                FileSystems.sync(folder);
            } else {
                FileSystems.move(draft, file, system);
            }
            return true;
        } catch (IOException e) {
            // The call may have failed after it took effect, so the file's content decides which writer created it.
            return FileSystems.readWhole(file, system).orElseThrow(() -> e).equals(text);
        } finally {
            IOUtils.closeQuietly(() -> system.delete(draft, false));
        }
    }

    /** Readers go on from the hint to the latest version, so a failure here is harmless. */
    private void writeHint(int number) {
        IOUtils.closeQuietly(() -> {
            system.delete(new Path(folder, "." + HINT + ".crc"), false);
            try (OutputStream out = system.create(new Path(folder, HINT), true)) {
                out.write(Integer.toString(number).getBytes(UTF_8));
            }
        });
    }

    /**
     * @throws UserException if two writers could both create the same version. Some S3-compatible stores ignore conditional writes, so
     *     this method tests one
     */
    void requireAtomicCreate() throws IOException {
        boolean isAtomic = FileSystems.isLocal(folder)
                || RENAMES_ATOMICALLY.contains(folder.toUri().getScheme())
                || system.getConf().getBoolean("weir.publish.allow-non-atomic", false);
        if (FileSystems.isObjectStore(folder) && system.hasPathCapability(folder, IF_ABSENT)) {
            Path probe = new Path(folder, "." + UUID.randomUUID() + ".probe");
            isAtomic = createIfAbsent(probe, "first") && !createIfAbsent(probe, "second");
            system.delete(probe, false);
        }
        if (!isAtomic) {
            throw new UserException(
                    "cannot keep a table at " + folder.getParent()
                            + ": that store cannot create a file only if it is absent, so two writers could overwrite each other's commits. Put the table in a `metastore`.");
        }
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String name) {
        return new Path(folder, name).toString();
    }

    @Override
    public LocationProvider locationProvider() {
        TableMetadata metadata = current();
        return LocationProviders.locationsFor(
                folder.getParent().toString(), metadata == null ? Map.of() : metadata.properties());
    }
}
