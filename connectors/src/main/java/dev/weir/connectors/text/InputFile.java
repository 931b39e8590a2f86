package dev.weir.connectors.text;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Path;

/** A file as it was when the run listed it. */
public record InputFile(String location, long length, long modified) implements Serializable {
    /** The time of a file that a table lists. Such a file never changes, and only its length is known. */
    public static final long OF_TABLE = -1;

    public static InputFile of(FileStatus status) {
        return new InputFile(status.getPath().toUri().toString(), status.getLen(), status.getModificationTime());
    }

    public Path path() {
        return new Path(URI.create(location));
    }

    public String shown() {
        return FileSystems.show(path());
    }

    /** @throws UserException if the file has changed since, for its splits would then belong to different versions */
    public void requireUnchanged(Configuration configuration) throws IOException {
        FileSystem system = FileSystems.of(path(), configuration);
        FileStatus now;
        try {
            now = system.getFileStatus(path());
        } catch (FileNotFoundException e) {
            throw UserException.lacking(
                    modified == OF_TABLE
                            ? "cannot read its table, whose file " + shown() + " is missing."
                            : "found that " + shown() + " was moved or deleted during the run. Run again.",
                    e);
        }
        if (modified == OF_TABLE) {
            if (now.getLen() != length) {
                throw new UserException("cannot read its table, whose file " + shown() + " is damaged: it has "
                        + now.getLen() + " bytes, and should have " + length + ".");
            }
            return;
        }
        // On HDFS the length and the time of a file that is open lag behind its content, which may end in half a row.
        if (system instanceof LeaseRecoverable leases && !leases.isFileClosed(path())) {
            throw UserException.lacking(
                    "found that " + shown() + " is still being written. Run again once it is closed.");
        }
        if (now.getLen() != length || now.getModificationTime() != modified) {
            throw UserException.lacking(
                    "found that " + shown() + " changed during the run. Run again once it is complete.");
        }
    }

    public FSDataInputStream open(Configuration configuration) throws IOException {
        requireUnchanged(configuration);
        return FileSystems.of(path(), configuration).open(path());
    }

    Compression compression() {
        return Compression.of(location);
    }

    /** About how many times its size the file's text is. */
    int expansion() {
        return compression() == Compression.NONE ? 1 : 5;
    }
}
