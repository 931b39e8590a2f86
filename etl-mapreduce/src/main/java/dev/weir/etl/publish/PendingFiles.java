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

/** The files of a dead run that had decided to publish, for the run that finishes it. */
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
     * Takes the leases.
     *
     * @param applied whether the databases have committed, after which another run may have published and removed it all
     * @throws UserException if some of the files have gone, and the others must not be published without them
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

    /** Does what is left to do, which is nothing if another run has met the journal. */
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

    /** Whether their journal has been committed, so that the next run that meets them publishes them. */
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

    /** Whether all of them are still waiting to be published. */
    public boolean areStaged() throws IOException {
        for (Target target : targets) {
            if (!target.system().exists(target.folderOf(runId).staged())) {
                return false;
            }
        }
        return true;
    }
}
