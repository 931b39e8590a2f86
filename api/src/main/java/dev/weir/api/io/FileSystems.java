package dev.weir.api.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;

/** Finds the file system for users' files. */
public final class FileSystems {
    /** The configuration key whose value is the path of the file that holds a command's standard input. */
    public static final String STANDARD_INPUT = "weir.standard-input";

    /** Matches the temporary names that other programs give to a file while they write it. */
    private static final Pattern UNFINISHED =
            Pattern.compile("(?is).*(\\.(tmp|part|partial|filepart|crdownload|inprogress))");

    private static final Pattern BACKUP = Pattern.compile("(?is).*(\\.bak|~)");

    private FileSystems() {}

    public static boolean isUnfinished(String name) {
        return UNFINISHED.matcher(name).matches();
    }

    /**
     * Returns the suffix, such as {@code .tmp} or {@code .bak}, that marks a file name as unfinished or as a backup, or empty if there is
     * none.
     */
    public static Optional<String> endIfNotFinal(String name) {
        return Stream.of(UNFINISHED, BACKUP)
                .map(pattern -> pattern.matcher(name))
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .findFirst();
    }

    /** The path's file system. A local one neither writes nor checks the {@code .crc} files that people do not expect. */
    public static FileSystem of(Path path, Configuration configuration) throws IOException {
        FileSystem system = path.getFileSystem(configuration);
        return system instanceof LocalFileSystem local ? local.getRawFileSystem() : system;
    }

    public static boolean isLocal(Path qualified) {
        return "file".equals(qualified.toUri().getScheme());
    }

    /** Whether the path is on S3, where a rename is a copy, and a file is staged as an upload that has not been completed. */
    public static boolean isObjectStore(Path qualified) {
        return "s3a".equals(qualified.toUri().getScheme());
    }

    /** Forces a local file or folder to disk. A closed file on any other file system is already on several machines. */
    public static void sync(Path qualified) throws IOException {
        if (isLocal(qualified)) {
            try (FileChannel channel = FileChannel.open(toLocal(qualified))) {
                channel.force(true);
            }
        }
    }

    /** Renames in one step or fails, and never overwrites. Hadoop's local rename would fall back on a copy. */
    public static void move(Path from, Path to, FileSystem system) throws IOException {
        if (system.exists(to)) {
            throw new IOException(show(to) + " is in the way");
        } else if (isLocal(from)) {
            Files.move(toLocal(from), toLocal(to), StandardCopyOption.ATOMIC_MOVE);
        } else if (!system.rename(from, to)) {
            throw new IOException("Cannot move " + from + " to " + to);
        }
    }

    /** Writes a small file atomically, so that a reader finds either the whole file or no file. */
    public static void writeWhole(Path file, String text, FileSystem system) throws IOException {
        Path draft = isObjectStore(file) ? file : file.suffix(".draft");
        try (FSDataOutputStream out = system.create(draft, true)) {
            out.write(text.getBytes(UTF_8));
            if (!isLocal(file) && out.hasCapability(StreamCapabilities.HSYNC)) {
                out.hsync();
            }
        }
        if (!draft.equals(file)) {
            move(draft, file, system);
        }
    }

    /** A file's text, or nothing if there is no such file. */
    public static Optional<String> readWhole(Path file, FileSystem system) throws IOException {
        try (InputStream in = system.open(file)) {
            return Optional.of(new String(in.readAllBytes(), UTF_8));
        } catch (FileNotFoundException e) {
            if (system.exists(file)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** A qualified local path, for {@link java.nio.file.Files}. */
    public static java.nio.file.Path toLocal(Path qualified) {
        return java.nio.file.Path.of(qualified.toUri().getPath());
    }

    /**
     * The absolute form of a path that a user wrote.
     *
     * @throws UserException if it is no path
     */
    public static Path qualify(String text, Configuration configuration) throws IOException {
        Path path = parse(text);
        try {
            return of(path, configuration).makeQualified(path);
        } catch (IllegalArgumentException | org.apache.hadoop.fs.UnsupportedFileSystemException e) {
            throw unusable(text, e);
        }
    }

    /** Parses a path that a user wrote. Unlike {@link #qualify}, it leaves a relative path relative and does not contact a file system. */
    public static Path parse(String text) {
        try {
            if (text.indexOf(0) >= 0) {
                throw new IllegalArgumentException("it holds a null character");
            }
            // Hadoop would take what comes before a colon for a scheme, as in export-10:30.csv.
            return new Path(text.matches("(?s)[^/]*:(?!/).*") ? "./" + text : text);
        } catch (IllegalArgumentException e) {
            throw unusable(text, e);
        }
    }

    private static UserException unusable(String text, Exception fault) {
        return new UserException("cannot use the path \"" + text + "\": " + fault.getMessage() + ".", fault);
    }

    /**
     * Formats a qualified path for a message. A local path loses its scheme, and is shown relative to the working directory if it is inside
     * it.
     */
    public static String show(Path qualified) {
        if (!isLocal(qualified)) {
            return qualified.toString();
        }
        java.nio.file.Path local = toLocal(qualified);
        java.nio.file.Path here = java.nio.file.Path.of("").toAbsolutePath();
        return (local.startsWith(here) && !local.equals(here) ? here.relativize(local) : local).toString();
    }

    /**
     * Returns the path of a file in a folder. Unlike {@code new Path(parent, name)}, it does not treat a colon in the name as ending a
     * scheme.
     */
    public static Path child(Path parent, String name) {
        return new Path(parent, new Path(null, null, "./" + name));
    }

    /**
     * Returns whether readers skip this file or folder because its name starts with a dot or an underscore. As in Spark, a partition folder
     * such as {@code _key=value} is not hidden.
     */
    public static boolean isHidden(FileStatus file) {
        String name = file.getPath().getName();
        return name.startsWith(".") || (name.startsWith("_") && !(file.isDirectory() && name.contains("=")));
    }

    /** Reads up to the first MiB of a file as UTF-8. Returns the empty string if there is no such file. */
    public static String readSmall(Path file, Configuration configuration) throws IOException {
        return readStart(file, 1 << 20, configuration);
    }

    /** Reads up to the first {@code mostBytes} bytes of a file as UTF-8. Returns the empty string if there is no such file. */
    public static String readStart(Path file, int mostBytes, Configuration configuration) throws IOException {
        if (!of(file, configuration).exists(file)) {
            return "";
        }
        try (InputStream in = of(file, configuration).open(file)) {
            return new String(in.readNBytes(mostBytes), UTF_8);
        }
    }

    /**
     * Removes a folder if it is empty, and returns whether it did. A failure is not an error, because another run may be using the folder.
     */
    public static boolean prune(Path folder, FileSystem system) {
        try {
            // Hadoop's local delete checks that the folder is empty and then deletes recursively, which would lose a
            // file added in between.
            return isLocal(folder) ? Files.deleteIfExists(toLocal(folder)) : system.delete(folder, false);
        } catch (IOException e) {
            return false;
        }
    }
}
