package dev.weir.connectors.input;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.value.Text;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was when the run listed it.
 *
 * @param entry the file's place in the zip archive at {@code location}, or null if it is not in an archive
 * @param substitute the text to read instead of the file's content, as in a replay, or null
 */
public record InputFile(
        String location,
        long length,
        long modified,
        @Nullable ZipEntryLocation entry,
        @Nullable Text substitute) implements Serializable {
    /**
     * The value of {@code modified} for a data file that a table's metadata lists. Such a file never changes, and only its length is known.
     */
    public static final long OF_TABLE = -1;

    public InputFile(String location, long length, long modified) {
        this(location, length, modified, null, null);
    }

    /** Returns a copy of this file that reads as the given text instead of its real content. */
    public InputFile holding(Text text) {
        return new InputFile(location, text.length(), modified, entry, text);
    }

    public static InputFile of(ZipEntryLocation entry) {
        return new InputFile(
                entry.archive().location(), entry.bytes(), entry.archive().modified(), entry, null);
    }

    public static InputFile of(FileStatus status) {
        return new InputFile(status.getPath().toUri().toString(), status.getLen(), status.getModificationTime());
    }

    public Path path() {
        return new Path(URI.create(location));
    }

    public String shown() {
        return FileSystems.show(path()) + inArchive();
    }

    /** Returns a unique id for the file: its path, followed by the entry's name if it is in an archive. */
    public String id() {
        return path() + inArchive();
    }

    private String inArchive() {
        return entry == null ? "" : "/" + entry.name();
    }

    /** Returns the name from which to read the file's extensions: the entry's name in an archive, or else the file's location. */
    public String name() {
        return entry == null ? location : entry.name();
    }

    /** @throws UserException if the file has changed since it was listed, because its splits would then read different versions */
    public void requireUnchanged(Configuration configuration) throws IOException {
        if (substitute != null) {
            return;
        } else if (entry != null) {
            entry.archive().requireUnchanged(configuration);
            return;
        }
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

    /** The bytes from the start, unpacked and decompressed. */
    public InputStream content(Configuration configuration) throws IOException {
        if (substitute != null) {
            return new ByteArrayInputStream(substitute.bytes(), substitute.offset(), substitute.length());
        }
        InputStream in = entry == null ? open(configuration) : entry.open(configuration);
        try {
            return compression() == Compression.NONE ? in : compression().decompress(in, this);
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    /** Whether a reader can start in the middle of the file, which it cannot if it is compressed, archived or substituted. */
    public boolean isSeekable() {
        return entry == null && substitute == null && compression() == Compression.NONE;
    }

    Compression compression() {
        return Compression.of(name());
    }

    /** Returns the estimated ratio of the file's decompressed size to its stored size. */
    public int expansion() {
        return compression() == Compression.NONE ? 1 : 5;
    }
}
