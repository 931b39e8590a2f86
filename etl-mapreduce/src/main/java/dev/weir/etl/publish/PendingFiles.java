package dev.weir.etl.publish;

import dev.weir.api.UserException;
import dev.weir.api.io.Committer;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * The staged file outputs of a dead run that had decided to commit. The run that finishes that commit publishes them through this class.
 */
public final class PendingFiles implements Committer, Closeable {
    private final String runId;
    private final Configuration configuration;
    private final List<Target> targets = new ArrayList<>();
    private final Leases leases;

    public PendingFiles(Scratch dead, List<URI> destinations) throws IOException {
        this.runId = dead.runId();
        this.configuration = dead.configuration();
        for (URI destination : destinations) {
            targets.add(Target.at(new Path(destination), configuration));
        }
        this.leases = new Leases(runId + "-heir-" + UUID.randomUUID(), dead.path(), configuration);
    }

    /**
     * Takes the leases on the destinations.
     *
     * @param applied whether the dead run's databases have committed. If so, another run may already have published the files and removed
     *     their staging folders
     * @throws UserException if some of the staged files have gone, so that the others must not be published
     */
    public void take(boolean applied) throws IOException {
        List<Target> gone = new ArrayList<>();
        for (Target target :
                targets.stream().sorted(Comparator.comparing(Target::path)).toList()) {
            leases.take(target);
            RunFolder folder = target.folderOf(runId);
            if (!target.system().exists(folder.pending()) || !target.system().exists(folder.staged())) {
                gone.add(target);
            }
        }
        if (!gone.isEmpty()
                && !(applied
                        && (gone.size() == targets.size()
                                || targets.get(0)
                                        .system()
                                        .exists(targets.get(0).folderOf(runId).journal())))) {
            throw new UserException("What it had staged for " + gone.get(0) + " has gone.");
        }
    }

    /** Publishes the files that are still staged. It does nothing if another run has already found the journal and finished it. */
    @Override
    public void commit(Consumer<String> notes) throws IOException {
        if (targets.isEmpty()) {
            return;
        }
        RunFolder first = targets.get(0).folderOf(runId);
        Optional<Journal> intent = Journal.read(first, first.pending(), configuration);
        if (intent.isPresent()) {
            intent.get().commit();
        }
        Optional<Journal> journal = Journal.read(first, first.journal(), configuration);
        if (journal.isPresent()) {
            journal.get().publish();
            journal.get().remove(configuration, notes);
        }
        first.remove(configuration, notes);
    }

    @Override
    public void close() throws IOException {
        leases.close();
    }

    /** Whether the files' journal has been committed, so that the next run that finds it publishes them. */
    public boolean isCommitted() throws IOException {
        return !targets.isEmpty()
                && targets.get(0).system().exists(targets.get(0).folderOf(runId).journal());
    }

    @Override
    public void abort() throws IOException {
        for (Target target : isCommitted() ? List.<Target>of() : targets) {
            leases.take(target);
            target.folderOf(runId).delete();
        }
    }

    /** Whether every destination's output is still staged, and so none has been published. */
    public boolean areStaged() throws IOException {
        for (Target target : targets) {
            if (!target.system().exists(target.folderOf(runId).staged())) {
                return false;
            }
        }
        return true;
    }
}
