package dev.weir.etl.publish;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A destination and its hidden folder. Links are followed, so two spellings of one place are one target.
 *
 * @param isStagedInside whether the hidden folder is inside the destination, and not beside it. This is the case for the root of an
 *     encryption zone, since a file that is written outside the zone is unencrypted and cannot be moved in
 */
public record Target(Path path, FileSystem system, boolean isStagedInside) {
    /**
     * If this property is true, a run may publish to a file system whose rename is not atomic, where a crash may leave part of an output.
     */
    public static final String ALLOW_NON_ATOMIC = "weir.publish.allow-non-atomic";

    private static final String SUFFIX = ".weir";
    private static final Set<String> HDFS = Set.of("hdfs", "viewfs", "webhdfs", "swebhdfs");
    private static final Set<String> ATOMIC = Set.of("file", "hdfs", "viewfs", "webhdfs", "swebhdfs", "ofs", "o3fs");

    Target(Path path, FileSystem system) {
        this(path, system, false);
    }

    /** @throws UserException if nothing can be published there */
    public static Target of(String text, Configuration configuration) throws IOException {
        Target target = at(FileSystems.qualify(text, configuration), configuration);
        if (target.path.isRoot() || target.path.getName().contains(":")) {
            throw new UserException(
                    "cannot write to \"" + text + "\": a destination needs a name of its own, with no colon in it.");
        } else if (!ATOMIC.contains(target.path.toUri().getScheme())
                && !target.isObjectStore()
                && !configuration.getBoolean(ALLOW_NON_ATOMIC, false)) {
            throw new UserException("cannot publish safely to " + target
                    + ": that file system is not known to rename in one step. To take the risk, set " + ALLOW_NON_ATOMIC
                    + "=true.");
        }
        return target;
    }

    public static Target at(Path qualified, Configuration configuration) throws IOException {
        Path real = real(qualified, configuration);
        Target beside = new Target(real, FileSystems.of(real, configuration));
        Optional<HdfsSettings> hdfs = beside.hdfs();
        return hdfs.isPresent() && hdfs.get().isZoneRoot(real) ? new Target(real, beside.system, true) : beside;
    }

    /** Present if the destination is on HDFS, or on a view that may lead there. */
    Optional<HdfsSettings> hdfs() {
        return HDFS.contains(path.toUri().getScheme()) ? Optional.of(new HdfsSettings(system)) : Optional.empty();
    }

    /** Returns the destination that a hidden folder belongs to, or empty if the path is not that of a hidden folder. */
    static Optional<Path> ownerOf(Path hidden) {
        String name = hidden.getName();
        boolean ours = name.startsWith(".") && name.endsWith(SUFFIX) && name.length() > SUFFIX.length() + 1;
        return ours
                ? Optional.of(FileSystems.child(hidden.getParent(), name.substring(1, name.length() - SUFFIX.length())))
                : Optional.empty();
    }

    /**
     * Returns the canonical form of a path. In a local path, symbolic links are resolved as far as the path exists. A path on the default
     * HDFS gets the default file system's spelling of the host.
     */
    public static Path real(Path qualified, Configuration configuration) throws IOException {
        if (!FileSystems.isLocal(qualified)) {
            FileSystem usual = FileSystem.get(configuration);
            String service = FileSystems.of(qualified, configuration).getCanonicalServiceName();
            // This applies only to HDFS. Elsewhere one service may hold many file systems, as an Azure account holds
            // its containers.
            return Stream.of(qualified.toUri(), usual.getUri()).allMatch(uri -> "hdfs".equals(uri.getScheme()))
                            && service != null
                            && service.equals(usual.getCanonicalServiceName())
                    ? usual.makeQualified(Path.getPathWithoutSchemeAndAuthority(qualified))
                    : qualified;
        }
        java.nio.file.Path local = FileSystems.toLocal(qualified);
        java.nio.file.Path existing = local;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return new Path(
                "file",
                null,
                existing.toRealPath().resolve(existing.relativize(local)).toString());
    }

    /** Whether a real path is this one or lies under it. */
    public boolean holds(Path other) {
        Path ancestor = other;
        while (ancestor != null && !ancestor.equals(path)) {
            ancestor = ancestor.getParent();
        }
        return ancestor != null;
    }

    Path hidden() {
        return FileSystems.child(isStagedInside ? path : path.getParent(), "." + path.getName() + SUFFIX);
    }

    /** Where the output that was last replaced is kept if the trash cannot take it. */
    Path lastReplaced() {
        return hidden().suffix("-replaced");
    }

    /** Returns one run's folder inside the hidden folder. */
    RunFolder folderOf(String runId) {
        return new RunFolder(this, new Path(hidden(), runId));
    }

    List<FileStatus> list(Path folder) throws IOException {
        try {
            return Stream.of(system.listStatus(folder)).sorted().toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    void move(Path from, Path to) throws IOException {
        FileSystems.move(from, to, system);
    }

    void writeWhole(Path file, String text) throws IOException {
        FileSystems.writeWhole(file, text, system);
    }

    Optional<String> read(Path file) throws IOException {
        return FileSystems.readWhole(file, system);
    }

    boolean isObjectStore() {
        return FileSystems.isObjectStore(path);
    }

    /** Forces a local file, or a folder and all that is in it, to disk. */
    void syncAll(Path file) throws IOException {
        if (FileSystems.isLocal(file) && system.exists(file)) {
            for (FileStatus child : system.getFileStatus(file).isDirectory() ? list(file) : List.<FileStatus>of()) {
                syncAll(child.getPath());
            }
            FileSystems.sync(file);
        }
    }

    void delete(Path doomed) throws IOException {
        if (!system.delete(doomed, true) && system.exists(doomed)) {
            throw new IOException("Cannot delete " + FileSystems.show(doomed));
        }
    }

    boolean prune(Path folder) {
        return FileSystems.prune(folder, system);
    }

    @Override
    public String toString() {
        return FileSystems.show(path);
    }
}
