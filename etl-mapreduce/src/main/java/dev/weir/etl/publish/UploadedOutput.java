package dev.weir.etl.publish;

import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.values.io.FileStager;
import dev.weir.values.io.StagedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** A file sink's output on an object store. There the staged output is a list of incomplete uploads, and publishing completes them. */
record UploadedOutput(RunFolder folder) {
    private Target target() {
        return folder.target();
    }

    private Configuration configuration() {
        return target().system().getConf();
    }

    private List<StagedFile> staged() throws IOException {
        return StagedFile.parse(target().read(folder.staged()).orElse(""));
    }

    /**
     * Writes the list of the uploads that make up the output.
     *
     * @param parts the uploads of the committed task attempts, in order
     * @param keepsOld whether a single-file output must start with the records that the destination already has
     * @param emptyName the name of the file to write in a folder if there are no records. If it is empty, no such file is written
     */
    void assemble(
            FileSink sink,
            List<StagedFile> parts,
            boolean keepsOld,
            Optional<String> emptyName,
            Configuration configuration)
            throws IOException {
        List<StagedFile> files = parts;
        if (sink.destination().single() || (parts.isEmpty() && emptyName.isPresent())) {
            java.nio.file.Path local = Files.createTempDirectory("weir-upload");
            try {
                FileStager stager =
                        new FileStager(folder.path(), "driver", () -> local.resolve("whole"), configuration);
                Path whole = stager.stage(
                        sink.destination().single()
                                ? target().path()
                                : FileSystems.child(target().path(), emptyName.orElseThrow()));
                // The parts of one file were uploaded into the hidden folder, where no reader sees them.
                StagedFile.publish(parts, configuration);
                join(
                        sink,
                        Stream.concat(
                                        keepsOld ? Stream.of(target().path()) : Stream.empty(),
                                        parts.stream().map(StagedFile::target))
                                .toList(),
                        whole,
                        configuration);
                files = stager.finish(() -> {});
            } finally {
                org.apache.commons.io.file.PathUtils.deleteDirectory(local);
            }
        }
        target().writeWhole(folder.staged(), StagedFile.format(files));
    }

    private void join(FileSink sink, List<Path> parts, Path whole, Configuration configuration) throws IOException {
        List<Path> copies = new ArrayList<>();
        for (Path part : parts) {
            Path copy = parts.size() == 1 ? whole : whole.suffix("-" + copies.size());
            try (InputStream in = target().system().open(part)) {
                Files.copy(in, FileSystems.toLocal(copy));
            }
            copies.add(copy);
        }
        if (copies.isEmpty()) {
            sink.writeEmpty(whole, configuration);
        } else if (copies.size() > 1) {
            sink.join(copies, whole, configuration);
        }
    }

    /** The folders that get files, each as the names that lead to it. */
    List<List<String>> partitions() throws IOException {
        return staged().stream()
                .map(file -> {
                    Deque<String> names = new ArrayDeque<>();
                    for (Path each = file.target().getParent();
                            each.depth() > target().path().depth();
                            each = each.getParent()) {
                        names.push(each.getName());
                    }
                    return List.copyOf(names);
                })
                .distinct()
                .toList();
    }

    /**
     * Completes the uploads, and then deletes the files that they replace. A folder has no {@code _SUCCESS} in between. Repeating this
     * after a crash is harmless.
     */
    void publish(FileSink.Mode mode) throws IOException {
        List<StagedFile> files = staged();
        Set<Path> added = files.stream().map(StagedFile::target).collect(Collectors.toSet());
        if (added.contains(target().path())) {
            StagedFile.publish(files, configuration());
        } else {
            Path success = new Path(target().path(), RunFolder.SUCCESS);
            folder.requireReplaceable(mode);
            target().delete(success);
            StagedFile.publish(files, configuration());
            for (Path replaced : folder.replacedBy(mode)) {
                removeOthers(replaced, added);
            }
            target().writeWhole(success, "");
        }
        target().delete(folder.staged());
    }

    private void removeOthers(Path replaced, Set<Path> kept) throws IOException {
        for (FileStatus child : target().list(replaced)) {
            if (child.isDirectory()) {
                removeOthers(child.getPath(), kept);
            } else if (!kept.contains(child.getPath())) {
                target().delete(child.getPath());
            }
        }
        target().prune(replaced);
    }
}
