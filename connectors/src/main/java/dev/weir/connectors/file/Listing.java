package dev.weir.connectors.file;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.SourceContext;
import dev.weir.connectors.input.InputFile;
import dev.weir.values.io.Globs;
import dev.weir.values.io.Listings;
import dev.weir.values.io.TableFormats;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;

/** Lists the files that a path or a glob refers to. */
final class Listing {
    /** {@code hadoop fs -put} writes under this name, and renames the file once it is whole. */
    private static final String COPYING = "._COPYING_";

    private final FileSystem system;
    private final SourceContext context;
    private final TableFormats tables;
    private final Listings listings;
    private final Set<InputFile> files = new LinkedHashSet<>();

    private Listing(FileSystem system, SourceContext context, Listings listings) {
        this.listings = listings;
        this.system = system;
        this.context = context;
        this.tables = new TableFormats(system, "read");
    }

    /**
     * Lists the files of a file, a folder or a glob, each once and in the order of their names. Returns empty if the path matches nothing.
     */
    static Optional<List<InputFile>> of(String text, SourceContext context) throws IOException {
        Path path = FileSystems.qualify(text, context.configuration());
        context.willList(path);
        try (Listings listings = new Listings(context.configuration(), false)) {
            return new Listing(FileSystems.of(path, context.configuration()), context, listings).find(path);
        }
    }

    private Optional<List<InputFile>> find(Path path) throws IOException {
        List<FileStatus> matches = Globs.matches(
                path,
                system,
                (folder, pattern) -> matching(folder, listings.entries(folder.getPath()), pattern, false));
        for (FileStatus match : matches) {
            tables.requireOutside(
                    match.isDirectory() ? match.getPath() : match.getPath().getParent());
            add(match);
        }
        return matches.isEmpty() ? Optional.empty() : Optional.of(List.copyOf(files));
    }

    private void add(FileStatus status) throws IOException {
        Path path = status.getPath();
        if (FileSystems.isLocal(path) && Files.isSymbolicLink(FileSystems.toLocal(path))) {
            tables.requireOutside(path);
        }
        if (status.isDirectory()) {
            List<FileStatus> entries = listings.entries(path);
            if (entries.stream()
                    .anyMatch(entry ->
                            entry.isDirectory() && entry.getPath().getName().startsWith("."))) {
                // A hidden folder may belong to a run that died. willList() recovers such a run, so the folder is
                // listed again afterwards.
                context.willList(new Path(path, "*"));
                listings.forget();
                entries = listings.entries(path);
            }
            for (FileStatus child : matching(status, entries, "*", true)) {
                add(child);
            }
        } else if (FileSystems.isLocal(path) && !Files.isRegularFile(FileSystems.toLocal(path))) {
            throw new UserException("cannot read " + FileSystems.show(path)
                    + ": it is a pipe or a device, and tasks need a file that they can read in parts.");
        } else {
            files.add(InputFile.of(status));
        }
    }

    /**
     * A folder's entries that match a pattern. One that is hidden or unfinished matches only if the pattern spells out that part of
     * its name.
     *
     * @param isRead whether the whole folder is being read
     */
    private List<FileStatus> matching(FileStatus folder, List<FileStatus> entries, String pattern, boolean isRead)
            throws IOException {
        PathFilter wanted = Globs.filter(pattern);
        requireListable(folder.getPath(), wanted, pattern);

        List<FileStatus> found = new ArrayList<>();
        for (FileStatus entry : entries) {
            String name = entry.getPath().getName();
            if (!wanted.accept(entry.getPath())
                    || (FileSystems.isHidden(entry) && !pattern.startsWith(name.substring(0, 1)))
                    || (name.endsWith(COPYING) && !pattern.endsWith(COPYING))) {
                continue;
            }
            Optional<String> notFinal =
                    FileSystems.endIfNotFinal(name).filter(end -> entry.isFile() && !pattern.endsWith(end));
            if (notFinal.isPresent()) {
                throw UserException.lacking("finds " + FileSystems.show(entry.getPath())
                        + ", whose name is that of an unfinished file or a backup. Leave it out with a glob such as *.csv, or ask for it with one that ends in "
                        + notFinal.get() + ".");
            }
            found.add(entry);
        }
        // A folder that a wildcard only passes through needs no check, since the folders below it are checked
        // separately.
        if (isRead || found.stream().anyMatch(FileStatus::isFile)) {
            tables.requireNoMarker(folder.getPath(), entries);
        }
        listings.prefetch(found.stream()
                .filter(FileStatus::isDirectory)
                .map(FileStatus::getPath)
                .toList());
        return found;
    }

    /** Refuses a local folder with a broken link or an unreadable name. Hadoop's listing skips those, which would silently lose records. */
    private static void requireListable(Path folder, PathFilter wanted, String pattern) throws IOException {
        if (!FileSystems.isLocal(folder)) {
            return;
        }
        try (Stream<java.nio.file.Path> entries = Files.list(FileSystems.toLocal(folder))) {
            for (java.nio.file.Path entry :
                    entries.filter(each -> !new File(each.toString()).exists()).toList()) {
                Path path = new Path("file", null, entry.toString());
                boolean hidden = path.getName().matches("(?s)[._].*")
                        && !pattern.startsWith(path.getName().substring(0, 1));
                if (Files.exists(entry, LinkOption.NOFOLLOW_LINKS) && wanted.accept(path) && !hidden) {
                    throw new UserException("cannot read " + FileSystems.show(path)
                            + ": it is a broken link, or its name is not UTF-8.");
                }
            }
        }
    }
}
