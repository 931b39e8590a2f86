package dev.weir.etl.publish;

import dev.weir.etl.security.Identity;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The locations that would need cleaning up if a run's process died now.
 *
 * @param runId the id as it appears in the names of the run's folders
 * @param destinations the destinations of the run's file outputs
 * @param identity the user who owns the run's files
 */
public record RunLocations(String runId, URI scratch, List<URI> destinations, Identity identity) {
    /** The state in which {@link RunLocations#clear} found the dead run's files. */
    public enum Outcome {
        /** The run had committed its journal, and its files have now been published. */
        PUBLISHED,
        /** The run had not committed, so its destinations are unchanged. */
        UNTOUCHED,
        /** The run had decided to commit to sinks other than files, and the pipeline's next run will finish that commit. */
        PENDING,
        /** Nothing shows what happened: the run had not staged its files yet or had already ended, or another run has cleaned up. */
        UNKNOWN
    }

    /** Whether the run's journal has been committed, so that its files are sure to be published. */
    public boolean isCommitted(Configuration configuration) throws IOException {
        if (destinations.isEmpty()) {
            return false;
        }
        Target first = Target.at(new org.apache.hadoop.fs.Path(destinations.get(0)), configuration);
        return first.system().exists(first.folderOf(runId).journal());
    }

    /**
     * Finishes the dead run's journal if it had committed one, and removes the rest.
     *
     * @throws UserException if the lease on a destination still holds
     */
    public Outcome clear(Configuration configuration) throws IOException {
        org.apache.hadoop.fs.Path folder = new org.apache.hadoop.fs.Path(scratch);
        Scratch left = new Scratch(folder, configuration);
        if (left.isPending()) {
            return Outcome.PENDING;
        } else if (left.readCheckpoint().isPresent() && !left.isRaised(Scratch.Flag.OVER)) {
            // The scratch folder is kept for `--resume`, or for the pipeline's next run to remove.
            try (Closeable unused = left.claim()) {
                left.stash(destinations);
            }
            return Outcome.UNTOUCHED;
        }
        Outcome outcome = Outcome.UNKNOWN;
        String heir = runId + "-recovery";
        try (Leases leases = new Leases(heir, folder.suffix("-recovery"), configuration)) {
            for (URI destination : destinations) {
                Target target = Target.at(new org.apache.hadoop.fs.Path(destination), configuration);
                RunFolder own = target.folderOf(runId);
                if (target.list(target.hidden()).stream()
                        .anyMatch(file -> file.getPath().getName().startsWith(runId))) {
                    leases.take(target);
                    // The run is committed if, and only if, the first destination has its journal.
                    if (destination.equals(destinations.get(0))
                            && target.system().exists(own.path())) {
                        outcome = target.system().exists(own.journal())
                                ? Outcome.PUBLISHED
                                : target.system().exists(own.staged()) ? Outcome.UNTOUCHED : Outcome.UNKNOWN;
                    }
                    Recovery.takeOver(target, leases, heir, configuration, note -> {});
                }
            }
        }
        left.delete();
        return outcome;
    }
}
