package dev.weir.etl.publish;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.values.io.StagedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** One file sink's output in one run. It checks the destination, and assembles the output from the tasks' parts. */
record FileOutput(Publication.Request request, RunFolder folder, Configuration configuration) {
    Target target() {
        return folder.target();
    }

    private FileSink.Destination destination() {
        return request.sink().destination();
    }

    /**
     * Returns the mode to publish with. If the old records are to be kept, a folder is appended to, while a single file is still replaced,
     * by a file that includes the old records.
     */
    FileSink.Mode mode() {
        return request.keepsOld() && !destination().single()
                ? FileSink.Mode.APPEND
                : destination().mode();
    }

    /**
     * Checks what is at the destination against the sink's mode.
     *
     * @param inputs the real paths of the files that the run reads
     */
    void check(List<Path> inputs) throws IOException {
        Target target = target();
        if (!target.system().exists(target.path())) {
            return;
        }
        FileStatus present = target.system().getFileStatus(target.path());
        if (mode() == FileSink.Mode.FAIL) {
            throw new UserException(target + " already exists. To write there anyway, give the sink "
                    + (destination().single()
                            ? "`mode: replace`."
                            : destination().partitionKeys().isEmpty()
                                    ? "`mode: replace` or `mode: append`."
                                    : "a `mode`: replace-partitions, replace-all or append."));
        } else if (!present.isDirectory() && !destination().single()) {
            throw new UserException(target
                    + " is a file, and the sink writes a folder. Write to another path, or remove the file yourself.");
        } else if (mode() != FileSink.Mode.APPEND) {
            Optional<Path> input = inputs.stream().filter(target::holds).findFirst();
            if (input.isPresent() && !destination().inPlace()) {
                throw new UserException("Will not replace " + target + ", since the run reads "
                        + FileSystems.show(input.get()) + ". If that is meant, give the sink `in-place: true`.");
            }
        }
        if (mode().addsFiles()) {
            new FolderLayout(request.sink(), target).requireSameLayout();
        }
        folder.requireReplaceable(mode());
    }

    /** @throws UserException if the staged files cannot be moved into their folders, which must be known before the commit */
    void requireRoom() throws IOException {
        Optional<HdfsSettings> hdfs = target().hdfs();
        if (hdfs.isPresent() && (mode().addsFiles() || folder.keepsFolders())) {
            hdfs.get().requireRoom(folder, mode());
        }
    }

    /** Makes the run's folder, which only its owner can enter, whatever the destination's permissions will be. */
    void prepare() throws IOException {
        target().system().mkdirs(folder.path());
        target().system().setPermission(folder.path(), new FsPermission((short) 0700));
        // A file takes its erasure coding and its kind of storage from the folder that it is written in.
        copyPolicies(target().path(), folder.path());
        if (target().isObjectStore()) {
            UploadedParts.announce(
                    folder,
                    destination().single() ? new Path(folder.path(), "parts") : target().path(),
                    names().suffix(destination().extension()));
        }
    }

    private PartNames names() {
        return new PartNames(folder.runId(), destination().mode() == FileSink.Mode.APPEND ? request.workId() : "");
    }

    private void copyPolicies(Path from, Path to) throws IOException {
        Optional<HdfsSettings> hdfs = target().hdfs();
        if (hdfs.isPresent() && target().system().exists(from)) {
            hdfs.get().copyPolicies(from, to);
        }
    }

    /**
     * Assembles the staged output from the tasks' parts.
     *
     * @param partFolders the folders in which the jobs staged their parts, in order
     * @param messages the tasks' commit messages. On an object store these list the parts, and {@code partFolders} is not used
     */
    void assemble(List<Path> partFolders, List<CommitMessage> messages) throws IOException {
        boolean exists = target().system().exists(target().path());
        // Appending no records to an existing output needs no file. A stream would otherwise add an empty file with
        // each batch.
        boolean needsFile = destination().partitionKeys().isEmpty() && (mode() != FileSink.Mode.APPEND || !exists);
        if (target().isObjectStore()) {
            new UploadedOutput(folder)
                    .assemble(
                            request.sink(),
                            messages.stream()
                                    .flatMap(message -> StagedFile.parse(message.text()).stream())
                                    .toList(),
                            request.keepsOld() && destination().single() && exists,
                            Optional.of(names().of(0, 1, destination().extension()))
                                    .filter(name -> needsFile),
                            configuration);
        } else {
            moveParts(partFolders, exists, needsFile);
        }
        if (mode().addsFiles()) {
            FolderLayout layout = new FolderLayout(request.sink(), target());
            layout.requireSameSpelling(folder.partitions());
            Optional<Predicate<List<String>>> replaced = request.sink().replacedPartitions();
            if (replaced.isPresent() && mode() == FileSink.Mode.REPLACE_PARTITIONS) {
                folder.alsoReplace(
                        layout.partitions().stream().filter(replaced.get()).toList());
            }
        }
        requireNoIncrementReplaces();
        // The journal is written here next, and an erasure-coded file cannot be flushed to its disks.
        copyPolicies(folder.path().getParent(), folder.path());
        if (mode() != FileSink.Mode.APPEND && exists && !target().isObjectStore()) {
            inherit(target().path(), folder.staged());
            folder.chooseHowToReplace(mode());
        }
    }

    private void moveParts(List<Path> partFolders, boolean exists, boolean needsFile) throws IOException {
        FileSystem system = target().system();
        Map<Path, List<Path>> partitions = new LinkedHashMap<>();
        if (request.keepsOld() && destination().single() && exists) {
            copyOldFile().ifPresent(old -> partitions.put(folder.staged(), new ArrayList<>(List.of(old))));
        }
        for (Path partFolder : partFolders) {
            collect(partFolder, folder.staged(), partitions);
        }
        Path made = new Path(folder.path(), "whole");
        if (partitions.isEmpty() && needsFile) {
            request.sink().writeEmpty(made, configuration);
            partitions.put(folder.staged(), system.exists(made) ? List.of(made) : List.of());
        }
        if (destination().single()) {
            List<Path> parts = requireNonNull(partitions.get(folder.staged()));
            if (parts.size() > 1) {
                request.sink().join(parts, made, configuration);
            }
            target().move(parts.size() > 1 ? made : parts.get(0), folder.staged());
        } else {
            for (Map.Entry<Path, List<Path>> partition : partitions.entrySet()) {
                name(partition.getValue(), partition.getKey());
            }
            system.create(new Path(folder.staged(), RunFolder.SUCCESS)).close();
        }
    }

    private void requireNoIncrementReplaces() throws IOException {
        for (Path replaced : request.isIncrement() && mode() == FileSink.Mode.REPLACE_PARTITIONS
                ? folder.replacedBy(mode())
                : List.<Path>of()) {
            if (!target().list(replaced).isEmpty()) {
                throw new UserException(
                        "Will not replace " + FileSystems.show(replaced)
                                + " with an incremental source's new rows, since its earlier ones would be lost. Use `mode: append`.");
            }
        }
    }

    /** Copies the destination's file, to be the first part of the new file. Returns empty if the old file has no records. */
    private Optional<Path> copyOldFile() throws IOException {
        FileSystem system = target().system();
        Path copy = new Path(folder.path(), "kept");
        request.sink().writeEmpty(copy, configuration);
        boolean isEmpty = system.exists(copy)
                && system.getFileStatus(copy).getLen()
                        == system.getFileStatus(target().path()).getLen();
        target().delete(copy);
        if (!isEmpty && !FileUtil.copy(system, target().path(), system, copy, false, configuration)) {
            throw new IOException("Cannot copy " + target());
        }
        return isEmpty ? Optional.empty() : Optional.of(copy);
    }

    /** Adds the files under a folder, in order, to the lists of the staged folders that they will go to. */
    private void collect(Path parts, Path staged, Map<Path, List<Path>> partitions) throws IOException {
        // Target.list is not used here, since it would treat a folder that has vanished as a folder with no parts.
        for (FileStatus part :
                Stream.of(target().system().listStatus(parts)).sorted().toList()) {
            if (part.isDirectory()) {
                collect(part.getPath(), FileSystems.child(staged, part.getPath().getName()), partitions);
            } else {
                partitions.computeIfAbsent(staged, unused -> new ArrayList<>()).add(part.getPath());
            }
        }
    }

    private void name(List<Path> parts, Path staged) throws IOException {
        target().system().mkdirs(staged);
        PartNames names = names();
        for (int i = 0; i < parts.size(); i++) {
            target().move(
                            parts.get(i),
                            new Path(
                                    staged,
                                    names.of(i, parts.size(), destination().extension())));
        }
    }

    /**
     * Gives the staged output the permissions, ACL, group and storage policies of the output that it replaces, so that it is no more widely
     * readable and is stored in the same way.
     */
    private void inherit(Path present, Path staged) throws IOException {
        FileSystem system = target().system();
        FileStatus made = system.getFileStatus(staged);
        copyPolicies(present, staged);
        for (FileStatus child : made.isDirectory() ? target().list(staged) : List.<FileStatus>of()) {
            if (child.isDirectory()) {
                inherit(FileSystems.child(present, child.getPath().getName()), child.getPath());
            }
        }
        FileStatus old = system.exists(present) ? system.getFileStatus(present) : null;
        if (old != null && old.isDirectory() == made.isDirectory()) {
            // The owner keeps full access to a folder, since moving a local folder requires write permission on it.
            system.setPermission(
                    staged, new FsPermission((short) (old.getPermission().toShort() | (old.isDirectory() ? 0700 : 0))));
            // With an ACL, the group's bits are only a mask over its entries. Copied without the ACL, they would open
            // the file to the group.
            if (old.hasAcl()) {
                system.modifyAclEntries(staged, system.getAclStatus(present).getEntries());
                system.setPermission(staged, old.getPermission());
            }
            if (!old.getGroup().equals(made.getGroup())) {
                system.setOwner(staged, null, old.getGroup());
            }
        }
    }
}
