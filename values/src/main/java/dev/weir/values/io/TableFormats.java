package dev.weir.values.io;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Recognises the folders of Delta, Iceberg, Hudi and Hive ACID tables. Their files are not their rows: some hold rows that were
 * deleted or never committed, and a file that is added or removed behind the table's back damages it.
 */
public final class TableFormats {
    private static final Pattern ACID_FOLDER =
            Pattern.compile("(delete_)?delta_[0-9]+_[0-9]+.*|base_[0-9]+(_v[0-9]+)?");

    /** Hive pads a write's number to seven digits, which tells its folders from one such as {@code base_2024}. */
    private static final Pattern PADDED = Pattern.compile("[a-z_]+0[0-9]{6}(_.*)?");

    /** The folders that hold a table's own log or metadata. Unlike the table's data, they may be read as plain files. */
    private static final Set<String> LOGS = Set.of("_delta_log", ".hoodie", "metadata");

    private final FileSystem system;
    private final String verb;
    private final Set<Path> checked = new HashSet<>();

    /** @param verb the operation that an error message says cannot be done, such as "read" */
    public TableFormats(FileSystem system, String verb) {
        this.system = system;
        this.verb = verb;
    }

    /** @throws UserException if the path is a table or lies in one */
    public void requireOutside(Path path) throws IOException {
        Path below = null;
        for (Path folder = real(path); folder != null && checked.add(folder); folder = folder.getParent()) {
            boolean isLog = verb.equals("read") && below != null && LOGS.contains(below.getName());
            for (String name : isLog ? Set.<String>of() : LOGS) {
                requireNoMarker(folder, FileSystems.child(folder, name));
            }
            if (isLog) {
                // Do not remember this folder as checked, because a later path may reach it from the table's data
                // rather than from its log.
                checked.remove(folder);
            }
            if (!folder.isRoot() && ACID_FOLDER.matcher(folder.getName()).matches()) {
                requireNoMarker(folder.getParent(), folder);
            }
            below = folder;
        }
    }

    private static Path real(Path path) throws IOException {
        return FileSystems.isLocal(path) && Files.exists(FileSystems.toLocal(path))
                ? new Path("file", null, FileSystems.toLocal(path).toRealPath().toString())
                : path;
    }

    private void requireNoMarker(Path folder, Path candidate) throws IOException {
        try {
            requireNoMarker(folder, List.of(system.getFileStatus(candidate)));
        } catch (FileNotFoundException | AccessDeniedException | AccessControlException e) {
            // The candidate does not exist, or it is someone else's folder that has nothing to do with this path.
        }
    }

    /** @throws UserException if some of these entries of a folder show that it is a table */
    public void requireNoMarker(Path folder, List<FileStatus> entries) throws IOException {
        for (FileStatus entry : entries) {
            String kind = entry.isDirectory() ? kindMarkedBy(entry.getPath()) : "";
            if (!kind.isEmpty()) {
                throw new UserException("cannot " + verb + " " + FileSystems.show(folder) + " or any part of it: \""
                        + entry.getPath().getName() + "\" makes it " + kind + " table, whose files are not its rows."
                        + advice(kind));
            }
        }
    }

    private String advice(String kind) {
        boolean reads = verb.equals("read");
        return kind.equals("an Iceberg") || (reads && kind.equals("a Delta"))
                ? " Use " + (reads ? "read-table." : "write-table.")
                : "";
    }

    /** "an Iceberg", "a Delta", "a Hudi" or "a Hive ACID" if the folder is the root of such a table, and else the empty text. */
    public String kindOf(Path folder) throws IOException {
        for (String name : List.of("_delta_log", ".hoodie", "metadata")) {
            Path log = FileSystems.child(folder, name);
            String kind = system.exists(log) ? kindMarkedBy(log) : "";
            if (!kind.isEmpty()) {
                return kind;
            }
        }
        return "";
    }

    private String kindMarkedBy(Path folder) throws IOException {
        String name = folder.getName();
        if (name.equals("_delta_log")) {
            return "a Delta";
        } else if (name.equals(".hoodie")) {
            return "a Hudi";
        } else if (name.equals("metadata") && holds(folder, ".*\\.metadata\\.json(\\.gz)?")) {
            return "an Iceberg";
        }
        boolean isAcid = ACID_FOLDER.matcher(name).matches()
                && (PADDED.matcher(name).matches()
                        || holds(folder, "bucket_[0-9]+.*|_orc_acid_version|[0-9]{6}_[0-9]+"));
        return isAcid ? "a Hive ACID" : "";
    }

    private boolean holds(Path folder, String pattern) throws IOException {
        return system.listStatus(folder, file -> file.getName().matches(pattern)).length > 0;
    }
}
