package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.SystemErasureCodingPolicies;

/**
 * Handles the settings that HDFS keeps for a folder besides its permissions: an encryption zone, quotas, snapshots, erasure coding and a
 * storage policy.
 */
record HdfsSettings(FileSystem system) {
    private static final String REPLICATED =
            SystemErasureCodingPolicies.getReplicationPolicy().getName();

    /** A path and the HDFS that holds it, after any ViewFS mount point has been resolved. */
    private record Resolved(DistributedFileSystem hdfs, Path path) {
        String erasureCoding() throws IOException {
            ErasureCodingPolicy policy = hdfs.getErasureCodingPolicy(path);
            return policy == null ? REPLICATED : policy.getName();
        }
    }

    private Optional<Resolved> resolve(Path path) throws IOException {
        if (system instanceof DistributedFileSystem hdfs) {
            return Optional.of(new Resolved(hdfs, path));
        }
        Path real = system.resolvePath(path);
        return real.getFileSystem(system.getConf()) instanceof DistributedFileSystem hdfs
                ? Optional.of(new Resolved(hdfs, real))
                : Optional.empty();
    }

    /** Whether an encryption zone starts at the path. No file can be moved into or out of a zone. */
    boolean isZoneRoot(Path path) throws IOException {
        try {
            if (!system.getFileStatus(path).isEncrypted()) {
                return false;
            }
        } catch (FileNotFoundException absent) {
            return false;
        }
        Optional<Resolved> resolved = resolve(path);
        if (resolved.isEmpty()) {
            return path.isRoot() || !system.getFileStatus(path.getParent()).isEncrypted();
        }
        Path real = resolved.get().path();
        return resolved.get()
                .hdfs()
                .getEZForPath(real)
                .getPath()
                .equals(real.toUri().getPath());
    }

    /**
     * Whether a folder must not be swapped for a new one, because it has snapshots enabled, an encryption zone or a quota. Only the HDFS
     * administrator could set those on the new folder.
     */
    boolean mustStay(FileStatus folder) throws IOException {
        return folder.isSnapshotEnabled()
                || isZoneRoot(folder.getPath())
                || hasQuota(system.getQuotaUsage(folder.getPath()));
    }

    private static boolean hasQuota(QuotaUsage usage) {
        return usage.getQuota() >= 0 || usage.getSpaceQuota() >= 0 || usage.isTypeQuotaSet();
    }

    /** Gives a path the storage policy of another and, if it is a folder, its erasure coding. */
    void copyPolicies(Path from, Path to) throws IOException {
        Optional<Resolved> source = resolve(from);
        Optional<Resolved> copy = resolve(to);
        if (source.isEmpty() || copy.isEmpty()) {
            return;
        }
        // A path that inherits the same policy needs none of its own, and most users may not be allowed to set one.
        String storage = system.getStoragePolicy(from).getName();
        if (!storage.equals(system.getStoragePolicy(to).getName())) {
            system.setStoragePolicy(to, storage);
        }
        String coding = source.get().erasureCoding();
        if (system.getFileStatus(to).isDirectory() && !coding.equals(copy.get().erasureCoding())) {
            copy.get().hdfs().setErasureCodingPolicy(copy.get().path(), coding);
        }
    }

    /**
     * @throws UserException if a quota or an encryption zone would keep the staged files from being moved into the existing folders
     */
    void requireRoom(RunFolder run, FileSink.Mode mode) throws IOException {
        requireRoom(run, mode, run.staged(), run.target().path());
    }

    /** Checks one folder and those below it, and returns the quota usage that publishing frees in that folder. */
    private Usage requireRoom(RunFolder run, FileSink.Mode mode, Path staged, Path present) throws IOException {
        if (!system.exists(present)) {
            return Usage.NONE;
        }
        boolean isRoot = present.equals(run.target().path());
        if (!isRoot && isZoneRoot(present)) {
            throw new UserException("Will not write to " + run.target() + ": its partition " + present.getName()
                    + " is an encryption zone of its own. Write to that folder by its own path.");
        }
        QuotaUsage quota = system.getQuotaUsage(present);
        Usage freed = Usage.NONE;
        boolean isLeaf = true;
        for (FileStatus child : run.target().list(staged)) {
            Path old = FileSystems.child(present, child.getPath().getName());
            isLeaf &= !child.isDirectory();
            // A partition's folder and _SUCCESS reuse a name that already exists, so they add nothing to the count of
            // names.
            if ((child.isDirectory() || old.getName().equals(RunFolder.SUCCESS)) && system.exists(old)) {
                freed = freed.plus(new Usage(1, 0))
                        .plus(child.isDirectory() ? requireRoom(run, mode, child.getPath(), old) : Usage.NONE);
            }
        }
        if (mode != FileSink.Mode.APPEND && (mode != FileSink.Mode.REPLACE_PARTITIONS || (isLeaf && !isRoot))) {
            freed = Usage.inside(quota);
        }
        // What is staged inside the folder counts towards its quota already.
        if (hasQuota(quota) && !(isRoot && run.target().isStagedInside())) {
            Usage added = Usage.inside(system.getQuotaUsage(staged));
            requireWithin(
                    quota.getQuota(),
                    quota.getFileAndDirectoryCount() - freed.names() + added.names(),
                    "names",
                    present);
            requireWithin(
                    quota.getSpaceQuota(), quota.getSpaceConsumed() - freed.bytes() + added.bytes(), "bytes", present);
        }
        return freed;
    }

    private record Usage(long names, long bytes) {
        static final Usage NONE = new Usage(0, 0);

        /** Returns the usage of a folder's contents, not counting the name of the folder itself. */
        static Usage inside(QuotaUsage folder) {
            return new Usage(folder.getFileAndDirectoryCount() - 1, folder.getSpaceConsumed());
        }

        Usage plus(Usage other) {
            return new Usage(names + other.names, bytes + other.bytes);
        }
    }

    private static void requireWithin(long quota, long needed, String unit, Path folder) {
        if (quota >= 0 && needed > quota) {
            throw new UserException(folder + " has a quota of " + quota + " " + unit + ", and would hold " + needed
                    + ". Have the quota raised, or remove some of its files.");
        }
    }
}
