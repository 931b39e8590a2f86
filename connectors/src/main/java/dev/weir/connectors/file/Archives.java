package dev.weir.connectors.file;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.input.ZipDirectory;
import dev.weir.connectors.input.ZipEntryLocation;
import dev.weir.values.io.Globs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;

/** Replaces each zip archive in a list of input files with the files inside it. */
final class Archives {
    private Archives() {}

    static boolean isArchive(String name) {
        return name.toLowerCase(Locale.ROOT).endsWith(".zip");
    }

    /** @param entries a glob for the names of the files to read, without their folders */
    static List<InputFile> expand(List<InputFile> files, Optional<String> entries, Configuration configuration)
            throws IOException {
        PathFilter wanted = Globs.filter(entries.orElse("*"));
        List<InputFile> expanded = new ArrayList<>();
        for (InputFile file : files) {
            if (!isArchive(file.name())) {
                expanded.add(file);
                continue;
            }
            List<ZipEntryLocation> visible = ZipDirectory.of(file, configuration).values().stream()
                    .filter(entry -> !isHidden(entry.name()))
                    .toList();
            List<InputFile> chosen = visible.stream()
                    .filter(entry -> wanted.accept(FileSystems.child(new Path("/"), entry.name())))
                    .map(InputFile::of)
                    .toList();
            if (chosen.isEmpty() && !visible.isEmpty()) {
                throw new UserException(
                        "finds nothing in " + file.shown() + " whose last name `entries` matches. Its first file is "
                                + visible.get(0).name() + ".");
            }
            for (InputFile entry : chosen) {
                if (FileSystems.endIfNotFinal(entry.name())
                        .filter(end -> !entries.orElse("").endsWith(end))
                        .isPresent()) {
                    throw new UserException(
                            "finds " + entry.shown()
                                    + ", whose name is that of an unfinished file or a backup. Leave it out with `entries`, such as \"*.csv\".");
                }
            }
            expanded.addAll(chosen);
        }
        return expanded;
    }

    /** Whether an entry is skipped: it would be hidden in a folder, or is metadata that macOS or Windows adds. */
    private static boolean isHidden(String name) {
        return Stream.of(name.split("[/\\\\]", -1))
                .anyMatch(part -> part.matches("(?is)[._].*|thumbs\\.db|desktop\\.ini")
                        && !part.equals(".")
                        && !(part.startsWith("_") && name.contains(part + "/") && part.contains("=")));
    }
}
