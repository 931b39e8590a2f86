package dev.weir.etl.publish;

import dev.weir.etl.security.Identity;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * What a run would leave if its process died now.
 *
 * @param runId as its folders have it
 * @param destinations those of its files
 * @param identity whose they are
 */
public record RunLocations(String runId, URI scratch, List<URI> destinations, Identity identity) {
    /** What had become of the run's files. */
    public enum Outcome {
        /** Its journal was there, and has been finished. */
        PUBLISHED,
        /** It had staged them, and had not committed. */
        UNTOUCHED,
        /** It had decided to publish to more than files, and the pipeline's next run will finish that. */
        PENDING,
        /** Nothing of it was left: it had not begun or had ended, or another run has cleared up. */
        UNKNOWN
    }

    /** Whether its journal is there, and so its files are sure to be published. */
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
            // The rest is for `--resume`, or for the pipeline's next run to clear away.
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
                    // The first destination's journal is the commit.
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
