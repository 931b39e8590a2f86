package dev.weir.values.io;

import dev.weir.api.io.FileSystems;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;

/**
 * Finds the paths that match a pattern in Hadoop's syntax. Hadoop's own search fails at any name that has a colon, and takes the
 * brackets in the name of an existing folder for a wildcard.
 */
public final class Globs {
    private Globs() {}

    /** Chooses among a folder's entries. */
    public interface Lister {
        /**
         * Returns the entries of a folder whose names match.
         *
         * @param pattern one component of the path pattern, which has a wildcard or an escape
         */
        List<FileStatus> matching(FileStatus folder, String pattern) throws IOException;
    }

    public static boolean hasWildcard(String text) {
        return text.matches("(?s).*[*?\\[{].*");
    }

    /** Every match, hidden or not, in the order of their paths. */
    public static List<FileStatus> matches(Path qualified, FileSystem system) throws IOException {
        return matches(
                qualified, system, (folder, pattern) -> List.of(system.listStatus(folder.getPath(), filter(pattern))));
    }

    /** The matches, in the order of their paths. A name that exists as it is written is not taken for a pattern. */
    public static List<FileStatus> matches(Path qualified, FileSystem system, Lister lister) throws IOException {
        Set<FileStatus> found = new TreeSet<>();
        URI uri = qualified.toUri();
        for (String alternative : GlobExpander.expand(uri.getPath())) {
            collect(new Path(uri.getScheme(), uri.getAuthority(), alternative), system, lister)
                    .forEach(found::add);
        }
        return List.copyOf(found);
    }

    private static List<FileStatus> collect(Path pattern, FileSystem system, Lister lister) throws IOException {
        Optional<FileStatus> literal = status(pattern, system);
        if (literal.isPresent() || pattern.isRoot()) {
            return literal.stream().toList();
        }
        List<FileStatus> found = new ArrayList<>();
        String name = pattern.getName();
        for (FileStatus parent : collect(pattern.getParent(), system, lister)) {
            if (parent.isDirectory()) {
                literal = status(FileSystems.child(parent.getPath(), name), system);
                found.addAll(
                        literal.isEmpty() && (hasWildcard(name) || name.contains("\\"))
                                ? lister.matching(parent, name)
                                : literal.stream().toList());
            }
        }
        return found;
    }

    private static Optional<FileStatus> status(Path path, FileSystem system) throws IOException {
        try {
            return Optional.of(system.getFileStatus(path));
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        }
    }

    /** Accepts the paths whose last name matches. A pattern that is not well formed, such as one with an open bracket, matches none. */
    public static PathFilter filter(String pattern) {
        try {
            return new GlobFilter(pattern);
        } catch (IOException malformed) {
            return path -> false;
        }
    }
}
