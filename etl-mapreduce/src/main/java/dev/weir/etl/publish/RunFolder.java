package dev.weir.etl.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.values.io.FileStager;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.AccessDeniedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;

/** One run's files beside one destination, and the moves that put them in place. Each move can be made again after a crash. */
record RunFolder(Target target, Path path) {
    static final String SUCCESS = "_SUCCESS";

    private static final Pattern JOB_OUTPUT =
            Pattern.compile("\\.?(part-([mr]-)?[0-9]{5,}([-.].*)?|_SUCCESS(\\.crc)?)");

    String runId() {
        return path.getName();
    }

    /** The path of the assembled output, laid out as the destination will have it. It is gone once the output has been published. */
    Path staged() {
        return new Path(path, "staged");
    }

    /** The path to which the destination's previous content is moved. */
    Path old() {
        return new Path(path, "old");
    }

    Path journal() {
        return new Path(path, "journal");
    }

    /** The path of the pending journal, which exists while the run's other sinks commit. It keeps other runs from removing this folder. */
    Path pending() {
        return new Path(path, "pending");
    }

    private boolean exists(Path file) throws IOException {
        return target.system().exists(file);
    }

    /** The folder to which the replaced partitions or files are moved, in the layout that they had in the destination. */
    private Path oldPartitions() {
        return new Path(path, "old-partitions");
    }

    /**
     * The path of a file that exists if the destination's folders must stay, so that its files are replaced one by one. The file holds the
     * mode.
     */
    private Path keepFolders() {
        return new Path(path, "keep-folders");
    }

    boolean keepsFolders() throws IOException {
        return target.hdfs().isPresent() && exists(keepFolders());
    }

    /**
     * Decides whether to replace files one by one instead of swapping folders. A swap takes one step, but would lose a folder's encryption
     * zone, quota or snapshots.
     */
    void chooseHowToReplace(FileSink.Mode mode) throws IOException {
        if (target.hdfs().isPresent()) {
            for (Path replaced : replacedBy(mode)) {
                if (exists(replaced) && holdsFolderThatMustStay(target.system().getFileStatus(replaced))) {
                    target.writeWhole(keepFolders(), mode.name());
                    return;
                }
            }
        }
    }

    private boolean holdsFolderThatMustStay(FileStatus file) throws IOException {
        if (!file.isDirectory()) {
            return false;
        } else if (target.hdfs().orElseThrow().mustStay(file)) {
            return true;
        }
        for (FileStatus child : target.list(file.getPath())) {
            if (holdsFolderThatMustStay(child)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the paths whose old content publishing in this mode still has to remove. */
    List<Path> replacedBy(FileSink.Mode mode) throws IOException {
        return switch (mode) {
            case APPEND -> List.of();
            case REPLACE_PARTITIONS ->
                Stream.concat(partitions().stream(), emptied().stream())
                        .map(partition -> under(target.path(), partition))
                        .toList();
            default -> List.of(target.path());
        };
    }

    /** Lists a folder of the destination. In the root of an encryption zone, the hidden folder and the trash are left out. */
    private List<FileStatus> contentOf(Path folder) throws IOException {
        return target.list(folder).stream()
                .filter(child -> !(target.isStagedInside()
                        && (child.getPath().getName().startsWith(target.hidden().getName())
                                || child.getPath().getName().equals(FileSystem.TRASH_PREFIX))))
                .toList();
    }

    /** @throws UserException if what the mode would remove has anything in it that no job wrote */
    void requireReplaceable(FileSink.Mode mode) throws IOException {
        for (Path replaced : replacedBy(mode)) {
            requireJobOutput(replaced, mode == FileSink.Mode.REPLACE_ALL);
        }
    }

    private void requireJobOutput(Path folder, boolean partitioned) throws IOException {
        if (exists(folder) && target.system().getFileStatus(folder).isDirectory()) {
            for (FileStatus child : contentOf(folder)) {
                String name = child.getPath().getName();
                if (partitioned && child.isDirectory() && name.indexOf('=') > 0) {
                    requireJobOutput(child.getPath(), true);
                } else if (child.isDirectory() || !JOB_OUTPUT.matcher(name).matches()) {
                    throw new UserException("Will not replace " + FileSystems.show(folder) + ": it holds \"" + name
                            + "\", which is not a job's output. Write to another path, or clear this one yourself.");
                }
            }
        }
    }

    static Path under(Path root, List<String> names) {
        return names.stream().reduce(root, FileSystems::child, (parent, child) -> child);
    }

    /** The folders that still hold staged parts, each as the names that lead to it. */
    List<List<String>> partitions() throws IOException {
        if (target.isObjectStore()) {
            return new UploadedOutput(this).partitions();
        }
        List<List<String>> found = new ArrayList<>();
        for (Deque<List<String>> pending = new ArrayDeque<>(List.of(List.of())); !pending.isEmpty(); ) {
            List<String> names = pending.remove();
            List<FileStatus> children = target.list(under(staged(), names));
            children.stream()
                    .filter(FileStatus::isDirectory)
                    .forEach(child -> pending.add(Stream.concat(
                                    names.stream(), Stream.of(child.getPath().getName()))
                            .toList()));
            if (children.stream()
                    .anyMatch(child ->
                            !child.isDirectory() && !child.getPath().getName().equals(SUCCESS))) {
                found.add(names);
            }
        }
        return found;
    }

    /** The path of the file that lists the partitions to remove although the run has no files for them. */
    private Path emptiedList() {
        return new Path(path, "emptied");
    }

    private List<List<String>> emptied() throws IOException {
        return target.read(emptiedList())
                .orElse("")
                .lines()
                .map(line -> List.of(URLDecoder.decode(line, UTF_8).split("/")))
                .toList();
    }

    /** Records that publishing must also remove these partitions. Partitions for which the run has files are left out of the list. */
    void alsoReplace(List<List<String>> replaced) throws IOException {
        Set<List<String>> written = Set.copyOf(partitions());
        target.writeWhole(
                emptiedList(),
                replaced.stream()
                        .filter(partition -> !written.contains(partition))
                        .map(partition -> URLEncoder.encode(String.join("/", partition), UTF_8) + "\n")
                        .collect(Collectors.joining()));
        FileSystems.sync(emptiedList());
    }

    private void moveEmptiedAside() throws IOException {
        for (List<String> partition : emptied()) {
            Path present = under(target.path(), partition);
            if (exists(present)) {
                target.system().mkdirs(under(oldPartitions(), partition).getParent());
                target.move(present, under(oldPartitions(), partition));
            }
            Path above = present.getParent();
            while (!above.equals(target.path()) && (!exists(above) || target.prune(above))) {
                above = above.getParent();
            }
            FileSystems.sync(above);
        }
    }

    /** Moves the staged output into place, if that is still to do. */
    void publish(FileSink.Mode mode) throws IOException {
        if (!exists(staged())) {
            return;
        } else if (target.isObjectStore()) {
            new UploadedOutput(this).publish(mode);
        } else if ((mode.addsFiles() || keepsFolders()) && exists(target.path())) {
            merge(mode);
        } else if (mode == FileSink.Mode.REPLACE || mode == FileSink.Mode.REPLACE_ALL) {
            requireReplaceable(mode);
            swap(staged(), target.path(), old());
        } else {
            target.move(staged(), target.path());
        }
        syncUpFrom(target.path().getParent());
    }

    /** Forces a folder's entries to disk, and those of the folders above it that this run may have made. */
    private void syncUpFrom(Path folder) throws IOException {
        for (Path each = folder; each != null; each = each.getParent()) {
            try {
                FileSystems.sync(each);
            } catch (AccessDeniedException e) {
                // A folder that cannot be read is not one that this run has made.
                return;
            }
        }
    }

    private void swap(Path staged, Path present, Path aside) throws IOException {
        if (exists(present)) {
            target.system().mkdirs(aside.getParent());
            target.move(present, aside);
        }
        try {
            target.system().mkdirs(present.getParent());
            target.move(staged, present);
        } catch (IOException e) {
            if (exists(aside) && !exists(present)) {
                target.move(aside, present);
            }
            throw e;
        }
    }

    /**
     * Moves the staged files into an existing destination folder. {@code _SUCCESS} is removed first and put back last, so the folder lacks
     * it while it has only some of the new parts.
     */
    private void merge(FileSink.Mode mode) throws IOException {
        Path success = new Path(staged(), SUCCESS);
        if (!exists(success)) {
            return;
        }
        requireReplaceable(mode);
        target.delete(new Path(target.path(), SUCCESS));
        boolean keepsFolders = keepsFolders();
        for (Path replaced : keepsFolders ? replacedBy(mode) : List.<Path>of()) {
            moveOldFilesAside(replaced);
        }
        if (mode == FileSink.Mode.REPLACE_PARTITIONS && !keepsFolders) {
            moveEmptiedAside();
        }
        for (List<String> partition : partitions()) {
            Path present = under(target.path(), partition);
            if (mode == FileSink.Mode.REPLACE_PARTITIONS && !keepsFolders) {
                swap(under(staged(), partition), present, under(oldPartitions(), partition));
                syncUpFrom(present.getParent());
                continue;
            }
            target.system().mkdirs(present);
            for (FileStatus part : target.list(under(staged(), partition))) {
                if (!part.getPath().getName().equals(SUCCESS)) {
                    target.move(part.getPath(), new Path(present, part.getPath().getName()));
                }
            }
            syncUpFrom(present);
        }
        target.move(success, new Path(target.path(), SUCCESS));
        FileSystems.sync(target.path());
    }

    /**
     * Moves a folder's old files aside. An interrupted publish may already have moved some of this run's files in, so those are recognised
     * by their names and left in place.
     */
    private void moveOldFilesAside(Path folder) throws IOException {
        Path aside = new Path(
                oldPartitions(),
                new Path(
                        null,
                        null,
                        "./"
                                + folder.toUri()
                                        .getPath()
                                        .substring(
                                                target.path().toUri().getPath().length())));
        for (FileStatus child : contentOf(folder)) {
            String name = child.getPath().getName();
            if (child.isDirectory()) {
                moveOldFilesAside(child.getPath());
                if (!target.hdfs().orElseThrow().mustStay(child)) {
                    target.prune(child.getPath());
                }
            } else if (!PartNames.isOfRun(name, runId())) {
                target.system().mkdirs(aside);
                target.move(child.getPath(), FileSystems.child(aside, name));
            }
        }
    }

    /**
     * Deletes this run folder. If old output has been moved aside into it, publishing is finished first, since this folder may otherwise
     * hold the only copy of the output.
     */
    void remove(Configuration configuration, Consumer<String> notes) throws IOException {
        if (exists(old())) {
            publish(FileSink.Mode.REPLACE_ALL);
            discard(old(), configuration, notes);
        } else if (exists(oldPartitions())) {
            publish(
                    keepsFolders()
                            ? FileSink.Mode.valueOf(target.read(keepFolders()).orElseThrow())
                            : FileSink.Mode.REPLACE_PARTITIONS);
            discard(oldPartitions(), configuration, notes);
        }
        delete();
    }

    /** Deletes the folder with all that is staged in it. */
    void delete() throws IOException {
        if (target.isObjectStore()) {
            FileStager.discard(path, target.system().getConf());
        } else {
            target.delete(path);
        }
    }

    /**
     * Moves replaced output to the trash. If that fails, the output is kept at {@link Target#lastReplaced}, in place of any earlier one, so
     * that the destination can still be written.
     */
    private void discard(Path replaced, Configuration configuration, Consumer<String> notes) throws IOException {
        try {
            Trash.moveToAppropriateTrash(target.system(), replaced, configuration);
        } catch (IOException e) {
            Path kept = target.lastReplaced();
            target.delete(kept);
            target.move(replaced, kept);
            notes.accept("Cannot move what " + target + " held to the trash: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse("") + "\nIt is in "
                    + FileSystems.show(kept) + " until that happens again.");
        }
    }
}
