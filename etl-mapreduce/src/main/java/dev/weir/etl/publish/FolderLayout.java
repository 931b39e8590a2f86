package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.values.io.TableFormats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** Checks that a sink's new files are compatible with the files that are already in its destination folder. */
record FolderLayout(FileSink sink, Target target) {
    private List<String> keys() {
        return sink.destination().partitionKeys();
    }

    void requireSameLayout() throws IOException {
        requireSameLayout(target.path(), keys());
    }

    /**
     * Fails if the existing files have other partition keys or another format, since rows would then be read twice or in the wrong format.
     * Only the first folder at each level is examined.
     */
    private void requireSameLayout(Path present, List<String> below) throws IOException {
        List<FileStatus> entries = target.list(present);
        try {
            new TableFormats(target.system(), "write to").requireNoMarker(present, entries);
        } catch (UserException e) {
            throw new UserException("Weir " + e.reason(), e);
        }
        List<FileStatus> visible =
                entries.stream().filter(file -> !FileSystems.isHidden(file)).toList();
        // The extension of a compression may differ from file to file.
        String format = Pattern.quote(sink.destination().extension().replaceFirst("(?<=.)\\..*", ""));
        for (FileStatus file : visible) {
            String name = file.getPath().getName();
            if (below.isEmpty()
                    ? file.isDirectory() && name.contains("=")
                    : !file.isDirectory() || !name.startsWith(below.get(0) + "=")) {
                throw new UserException("Will not add to " + target + ", which holds \"" + name + "\": the sink writes "
                        + (keys().isEmpty()
                                ? "no partitions."
                                : "partitions by " + String.join(", ", keys())
                                        + ". `mode: replace-all` starts afresh."));
            } else if (!file.isDirectory()
                    && name.startsWith("part-")
                    && name.contains(".")
                    && !name.matches("(?s).*" + format + "(\\..*)?")) {
                throw new UserException("Will not append " + sink.destination().extension() + " files to " + target
                        + ", which holds \"" + name + "\". A folder is read in one format.");
            }
        }
        if (!below.isEmpty() && !visible.isEmpty()) {
            requireSameLayout(visible.get(0).getPath(), below.subList(1, below.size()));
        }
    }

    /** The partitions that the destination has, each as the names of its folders. */
    List<List<String>> partitions() throws IOException {
        List<List<String>> found = List.of(List.of());
        for (String key : keys()) {
            List<List<String>> deeper = new ArrayList<>();
            for (List<String> above : found) {
                target.list(RunFolder.under(target.path(), above)).stream()
                        .filter(file ->
                                file.isDirectory() && file.getPath().getName().startsWith(key + "="))
                        .forEach(folder -> deeper.add(Stream.concat(
                                        above.stream(),
                                        Stream.of(folder.getPath().getName()))
                                .toList()));
            }
            found = deeper;
        }
        return found;
    }

    void requireSameSpelling(List<List<String>> partitions) throws IOException {
        requireSameSpelling(target.path(), partitions, 0);
    }

    /**
     * Fails if another writer has spelled one of the partitions differently, such as month=01 for month=1. That folder would be read as
     * another value, and would stay beside its replacement.
     */
    private void requireSameSpelling(Path present, List<List<String>> partitions, int level) throws IOException {
        if (level == keys().size()) {
            return;
        }
        Map<String, List<List<String>>> written =
                partitions.stream().collect(Collectors.groupingBy(names -> names.get(level)));
        for (FileStatus old : target.list(present)) {
            String name = old.getPath().getName();
            String own = name.startsWith(keys().get(level) + "=") ? sink.partitionName(level, name) : name;
            if (written.containsKey(own) && !own.equals(name)) {
                throw new UserException(
                        "Will not write \"" + own + "\" beside " + FileSystems.show(old.getPath())
                                + ", which holds the same value. Rename that folder, or write the field as text that is spelled like it.");
            } else if (written.containsKey(own) && old.isDirectory()) {
                requireSameSpelling(old.getPath(), written.get(own), level + 1);
            }
        }
    }
}
