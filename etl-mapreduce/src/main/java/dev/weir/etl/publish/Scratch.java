package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A run's scratch folder, and the files in it that tell a later run whether to finish, resume or remove this run if it fails or dies. */
public record Scratch(Path path, Configuration configuration) {
    /** A flag is raised by creating a file of its name in the scratch folder. */
    public enum Flag {
        /** Every output is staged and must be published, by the run or by a later one. */
        DECIDED,
        /** No more of the run may be committed, and it cannot be resumed. */
        OVER
    }

    public String runId() {
        return path.getName();
    }

    public FileSystem system() throws IOException {
        return FileSystems.of(path, configuration);
    }

    private Target target() throws IOException {
        return new Target(new Path(path, "run"), system());
    }

    private Path checkpoint() {
        return new Path(path, "checkpoint");
    }

    /** Returns the checkpoint's text, or empty if the run wrote no checkpoint, and so left nothing for a later run to finish or resume. */
    public Optional<String> readCheckpoint() throws IOException {
        return system().exists(checkpoint()) ? target().read(checkpoint()) : Optional.empty();
    }

    public void writeCheckpoint(String text) throws IOException {
        write(checkpoint(), text);
    }

    /** Writes a small file so that, even after a crash, it is either complete or absent. */
    public void write(Path file, String text) throws IOException {
        target().delete(file);
        target().writeWhole(file, text);
    }

    public Optional<String> read(Path file) throws IOException {
        return target().read(file);
    }

    public void raise(Flag flag, String text) throws IOException {
        writeDurably(flag.name(), text);
    }

    /** Writes a small file in the folder, and forces it to disk. */
    public void writeDurably(String name, String text) throws IOException {
        Path file = new Path(path, name);
        write(file, text);
        FileSystems.sync(file);
        FileSystems.sync(path);
    }

    /** Forces the checkpoint, and some folders that a later run would need, to disk. */
    public void sync(List<Path> folders) throws IOException {
        target().syncAll(checkpoint());
        for (Path folder : folders) {
            target().syncAll(folder);
        }
    }

    public Optional<String> read(Flag flag) throws IOException {
        return read(new Path(path, flag.name()));
    }

    public boolean isRaised(Flag flag) throws IOException {
        return system().exists(new Path(path, flag.name()));
    }

    /** Whether the run has decided to commit, and has not finished. None of its files may then be removed. */
    public boolean isPending() throws IOException {
        return isRaised(Flag.DECIDED) && !isRaised(Flag.OVER) && system().exists(checkpoint());
    }

    /**
     * Takes an exclusive claim on the folder, which lasts until the returned object is closed.
     *
     * @throws UserException if the folder's run, or another run that has claimed the folder, is alive
     */
    public Closeable claim() throws IOException {
        Leases leases = new Leases(runId() + "-" + UUID.randomUUID(), path, configuration);
        try {
            leases.take(target());
            return leases;
        } catch (IOException | UserException e) {
            leases.close();
            throw e;
        }
    }

    /**
     * Whether the folder's run has ended. An empty folder with no claim does not count, since a run that has only just begun creates its
     * folder first and claims it next.
     */
    public boolean isOrphan() throws IOException {
        Target target = target();
        return Leases.areAllDead(target)
                || (target.list(path).stream()
                                .anyMatch(file -> !file.getPath()
                                        .getName()
                                        .equals(target.hidden().getName()))
                        && !isInUse());
    }

    public boolean isInUse() throws IOException {
        return !Leases.haveNoneAlive(target());
    }

    /** Where {@link #stash} puts what was staged for one of the run's destinations. */
    public Path stashed(int destination) {
        return new Path(path, "parts-" + destination);
    }

    /**
     * Removes the run's staging folders and leases from its destinations. Staged output is moved into this scratch folder if one rename can
     * do that, and is otherwise deleted. The caller must hold the claim, and the run must not have begun to publish.
     */
    public void stash(List<URI> destinations) throws IOException {
        for (int index = 0; index < destinations.size(); index++) {
            Target target = Target.at(new Path(destinations.get(index)), configuration);
            Path staged = target.folderOf(runId()).path();
            if (target.system().exists(staged) && (target.isObjectStore() || !move(staged, stashed(index)))) {
                target.folderOf(runId()).delete();
            }
            Leases.drop(target, runId());
        }
    }

    /** Moves a path with one rename. Returns false if that is not possible, as between two file systems or disks. */
    public boolean move(Path from, Path to) throws IOException {
        if (!FileSystems.of(from, configuration)
                .getUri()
                .equals(FileSystems.of(to, configuration).getUri())) {
            return false;
        }
        try {
            FileSystems.of(to, configuration).mkdirs(to.getParent());
            new Target(from, FileSystems.of(from, configuration)).move(from, to);
            return true;
        } catch (IOException acrossDisks) {
            return false;
        }
    }

    /**
     * Deletes the folder. The checkpoint is deleted first and the claim last, so that whatever a crash leaves is treated as an orphan, and
     * not as a run to finish or resume.
     */
    public void delete() throws IOException {
        Target target = target();
        target.delete(checkpoint());
        for (FileStatus file : target.list(path)) {
            if (!file.getPath().getName().equals(target.hidden().getName())) {
                target.delete(file.getPath());
            }
        }
        target.delete(path);
    }
}
