package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.values.io.Globs;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finishes or clears what dead runs left beside a destination. */
public final class Recovery {
    private Recovery() {}

    /** Is told what recovery and cleanup have done. */
    public interface Listener {
        /** Called with a message that should be shown to the user. */
        void note(String message);

        /** Called once a dead run's files are all in place. */
        default void finished(String runId) {}
    }

    /**
     * Takes the lease on a target, and then finishes or removes the other runs' folders there. Once the lease is held, those can only
     * belong to dead runs.
     */
    static void takeOver(Target target, Leases leases, String runId, Configuration configuration, Listener listener)
            throws IOException {
        leases.take(target);
        for (FileStatus file : target.list(target.hidden())) {
            if (file.isDirectory() && !file.getPath().getName().equals(runId)) {
                RunFolder dead = target.folderOf(file.getPath().getName());
                Optional<Journal> journal = Journal.read(dead, dead.journal(), configuration);
                if (journal.isPresent()
                        && journal.get().entries().stream()
                                .noneMatch(entry -> entry.target().path().equals(target.path()))) {
                    throw new UserException("The run " + journal.get().runId() + " stopped while it published, and "
                            + target + " had another path then. " + "Run once more by the paths in "
                            + FileSystems.show(dead.journal())
                            + ", or take its output from that folder yourself and remove the folder.");
                } else if (journal.isPresent() && journal.get().isCommitted()) {
                    for (Journal.Entry entry : journal.get().entries()) {
                        leases.take(entry.target());
                    }
                    finish(journal.get(), dead, configuration, listener);
                    listener.note(
                            "Finished publishing the run " + journal.get().runId() + ", which had stopped halfway.");
                } else if (target.system().exists(dead.pending())) {
                    throw new UserException("The run " + dead.path().getName() + " stopped while it published to "
                            + target + " and to other sinks. `weir runs show "
                            + dead.path().getName()
                            + "` names its pipeline. Run that again, as the same user and from the same folder, to finish it.\nIf that cannot be done, `weir runs abandon "
                            + dead.path().getName() + "` gives it up and says what stands.");
                }
                dead.remove(configuration, listener::note);
            }
        }
    }

    private static void finish(Journal journal, RunFolder dead, Configuration configuration, Listener listener)
            throws IOException {
        try {
            journal.publish();
        } catch (IOException e) {
            throw new UserException(
                    "The run " + journal.runId() + " stopped while it published, and that cannot be finished: "
                            + e.getMessage() + ". Its output, and any that it replaced, is in "
                            + FileSystems.show(dead.path()) + ".",
                    e);
        }
        listener.finished(journal.runId());
        journal.remove(configuration, listener::note);
    }

    /**
     * Finishes any interrupted publishing that affects a path which a source is about to list. The destinations that are checked are the
     * path itself, the folder or the partitioned folder that contains it, and whatever its wildcards may match.
     */
    public static void beforeReading(
            Path path, String runId, Path scratch, Configuration configuration, Listener listener) throws IOException {
        forEachWithJournal(path, configuration, target -> {
            try (Leases leases = new Leases(runId + "-reading", scratch, configuration)) {
                takeOver(target, leases, runId, configuration, listener);
            }
        });
    }

    /**
     * Whether a run, live or dead, has begun and not finished publishing to one of the destinations that {@link #beforeReading} checks for
     * this path. This method takes no lease.
     */
    public static boolean isBeingPublished(Path path, Configuration configuration) throws IOException {
        Set<Target> found = new LinkedHashSet<>();
        forEachWithJournal(path, configuration, found::add);
        return !found.isEmpty();
    }

    private interface TargetAction {
        void accept(Target target) throws IOException;
    }

    private static void forEachWithJournal(Path path, Configuration configuration, TargetAction action)
            throws IOException {
        Set<Path> destinations = new LinkedHashSet<>(List.of(path));
        if (!path.isRoot()) {
            destinations.add(path.getParent());
            for (Path above = path.getParent(); above.getName().contains("="); above = above.getParent()) {
                destinations.add(above.getParent());
            }
            FileSystem system = FileSystems.of(path, configuration);
            if (Globs.hasWildcard(path.getParent().toUri().getPath()) && !system.exists(path.getParent())) {
                forEachWithJournal(path.getParent(), configuration, action);
                for (FileStatus parent : Globs.matches(path.getParent(), system)) {
                    forEachWithJournal(FileSystems.child(parent.getPath(), path.getName()), configuration, action);
                }
            } else if (Globs.hasWildcard(path.getName())) {
                Target parent = Target.at(path.getParent(), configuration);
                parent.list(parent.path())
                        .forEach(file -> Target.ownerOf(file.getPath()).ifPresent(destinations::add));
            }
        }
        for (Path destination : destinations) {
            Target target = Target.at(destination, configuration);
            if (!target.path().isRoot() && hasJournal(target)) {
                action.accept(target);
            }
        }
    }

    private static boolean hasJournal(Target target) throws IOException {
        try {
            for (FileStatus file : target.list(target.hidden())) {
                if (file.isDirectory()
                        && target.system()
                                .exists(target.folderOf(file.getPath().getName())
                                        .journal())) {
                    return true;
                }
            }
            return false;
        } catch (java.nio.file.AccessDeniedException | org.apache.hadoop.security.AccessControlException e) {
            // The folder belongs to another user's run, whose files are private until they are published.
            return false;
        }
    }
}
