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

/** A run's scratch folder, and the files in it that say what may become of the run if it does not end well. */
public record Scratch(Path path, Configuration configuration) {
    /** Each says something by existing. */
    public enum Flag {
        /** Every output is staged and must be published, by the run or by a later one. */
        DECIDED,
        /** Nothing of it may be done again. */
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

    /** What a later run needs, or nothing if there is nothing for it to do. */
    public Optional<String> readCheckpoint() throws IOException {
        return system().exists(checkpoint()) ? target().read(checkpoint()) : Optional.empty();
    }

    public void writeCheckpoint(String text) throws IOException {
        write(checkpoint(), text);
    }

    /** A small file that is either whole or absent. */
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

    /** Whether the run has decided to publish, and has not finished. Nothing of it may then be removed. */
    public boolean isPending() throws IOException {
        return isRaised(Flag.DECIDED) && !isRaised(Flag.OVER) && system().exists(checkpoint());
    }

    /**
     * Keeps others from the folder until the result is closed.
     *
     * @throws UserException if its run, or another that has claimed it, is alive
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

    /** Whether its run has ended. One that has only just begun has an empty folder, and claims that before anything else. */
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
     * Under a claim, and for a run that has not begun to publish: clears it away from its destinations. What it had staged
     * there is kept here, where one rename does that.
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

    /** Says whether it could, in one step. */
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

    /** The checkpoint goes first and the claim last, so that what a crash leaves of it is taken for an orphan and nothing more. */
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
