package dev.weir.lake.iceberg;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.FileSystems;
import dev.weir.lake.table.Locations;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Iceberg's access to files. Unlike the library's own, it writes no checksum files on a local disk, and it keeps a confined pipeline in its folders. */
public final class TableFileIO implements FileIO, Configurable {
    private static final long serialVersionUID = 1;

    private transient @Nullable Configuration configuration;
    private transient Locations.Guard guard = Locations.Guard.NONE;

    /**
     * The file systems in use. Each is looked up once as the run's user, since the threads of the library's pool do not act as that user.
     */
    private final transient Map<String, FileSystem> systems = new ConcurrentHashMap<>();

    private transient @Nullable UserGroupInformation user;
    private final transient Queue<Path> written = new ConcurrentLinkedQueue<>();

    static TableFileIO of(Configuration configuration) {
        TableFileIO io = new TableFileIO();
        io.setConf(configuration);
        return io;
    }

    @Override
    public void setConf(Configuration given) {
        configuration = given;
        try {
            user = UserGroupInformation.getCurrentUser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Configuration getConf() {
        return requireNonNull(configuration);
    }

    void guardWith(Locations.Guard other) {
        guard = other;
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private Path pathOf(String location) {
        Path path = Locations.path(location, getConf());
        asUser(() -> {
            guard.check(path);
            return true;
        });
        return path;
    }

    private FileSystem systemOf(Path path) {
        return systems.computeIfAbsent(
                path.toUri().getScheme() + "://" + path.toUri().getAuthority(),
                unused -> asUser(() -> FileSystems.of(path, getConf())));
    }

    private <T> T asUser(PrivilegedExceptionAction<T> action) {
        try {
            return requireNonNull(user).doAs(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new UncheckedIOException(new InterruptedIOException("The run was interrupted"));
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        Path path = pathOf(location);
        return HadoopInputFile.fromPath(path, systemOf(path), getConf());
    }

    @Override
    public OutputFile newOutputFile(String location) {
        Path path = pathOf(location);
        written.add(path);
        return HadoopOutputFile.fromPath(path, systemOf(path), getConf());
    }

    /** Forces the files that have been written to disk, so that no power cut leaves a snapshot without its manifests. */
    void sync() throws IOException {
        for (Path path = written.poll(); path != null; path = written.poll()) {
            if (FileSystems.isLocal(path) && systemOf(path).exists(path)) {
                FileSystems.sync(path);
            }
        }
    }

    /** Deletes the files that have been written for a commit that will not be tried. */
    void discard() {
        for (Path path = written.poll(); path != null; path = written.poll()) {
            deleteFile(path.toString());
        }
    }

    @Override
    public void deleteFile(String location) {
        Path path = pathOf(location);
        boolean unused = asUser(() -> systemOf(path).delete(path, false));
    }
}
