package dev.weir.etl.job;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * A local file system that starts no child processes. Without its native library, Hadoop's own implementation forks {@code chmod} or
 * {@code ls} for nearly every file, which is most of the time that a small job takes.
 */
public final class NioLocalFileSystem extends LocalFileSystem {
    private static final String KEY = "fs.file.impl";

    public NioLocalFileSystem() {
        super(new Raw());
    }

    /** Makes this class the configuration's {@code file:} file system, if the platform has POSIX file attributes. */
    public static void use(Configuration configuration) {
        if (java.nio.file.FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
            configuration.setClass(KEY, NioLocalFileSystem.class, FileSystem.class);
        }
    }

    /**
     * Removes this class from a cluster job's configuration, since a container opens its local file system before it can load any of the
     * job's classes.
     */
    static void forget(Configuration configuration) {
        if (NioLocalFileSystem.class.getName().equals(configuration.get(KEY))) {
            configuration.unset(KEY);
        }
    }

    private static final class Raw extends RawLocalFileSystem {
        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            Files.setPosixFilePermissions(
                    pathToFile(path).toPath(),
                    PosixFilePermissions.fromString(permission.getUserAction().SYMBOL
                            + permission.getGroupAction().SYMBOL
                            + permission.getOtherAction().SYMBOL));
        }

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            java.nio.file.Path file = pathToFile(path).toPath();
            if (Files.notExists(file) || (file.getParent() != null && Files.isRegularFile(file.getParent()))) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
            return new FileStatus(
                    attributes.size(),
                    attributes.isDirectory(),
                    1,
                    getDefaultBlockSize(path),
                    attributes.lastModifiedTime().toMillis(),
                    attributes.lastAccessTime().toMillis(),
                    FsPermission.valueOf("-" + PosixFilePermissions.toString(attributes.permissions())),
                    attributes.owner().getName(),
                    attributes.group().getName(),
                    makeQualified(path));
        }
    }
}
