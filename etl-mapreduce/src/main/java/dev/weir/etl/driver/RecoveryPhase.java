package dev.weir.etl.driver;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Settings;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.CommitRecovery;
import dev.weir.etl.recover.EarlierRuns;
import dev.weir.etl.recover.Retries;
import dev.weir.etl.recover.RunWork;
import dev.weir.etl.run.RunSetup;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The first phase of a run: it deals with what earlier runs have left. */
final class RecoveryPhase {
    private final RunFolders folders;
    private final Retries retries;
    private @Nullable Checkpoint resumed;
    private boolean hasSettled;
    private boolean hasChangedOutputs;

    RecoveryPhase(RunFolders folders, Retries retries) {
        this.folders = folders;
        this.retries = retries;
    }

    private EarlierRuns earlierRuns(RunSetup setup, Configuration configuration) throws IOException {
        return new EarlierRuns(folders.open(configuration), setup, dead -> {
            retries.finished(dead);
            setup.listener().finishedFor(dead.scratch().runId());
        });
    }

    /**
     * Claims the folder of the run that this one is to resume.
     *
     * @param given the parameters as the user gave them
     */
    Checkpoint claimToResume(String runId, RunSetup setup, Map<String, String> given) throws IOException {
        Configuration configuration = setup.file(setup.parameters())
                .map(PipelineFile::settings)
                .orElse(Settings.DEFAULTS)
                .applyTo(setup.validator().configuration());
        Checkpoint dead = earlierRuns(setup, configuration).toResume(runId);
        if (!dead.isOf(setup.text(), setup.secrets())
                || !dead.parametersWith(given).entrySet().containsAll(given.entrySet())) {
            throw new UserException(
                    "The run " + runId
                            + " had another file, or other parameters. To resume it, give the file as it was and no parameters but passwords.");
        }
        folders.claim(dead.scratch());
        resumed = dead;
        return dead;
    }

    /**
     * The checkpoint of the run that is being resumed. It is empty if there is no such run, or once its finished jobs have been taken over.
     */
    Optional<Checkpoint> resumed() {
        return Optional.ofNullable(resumed);
    }

    void clearResumed(RunSetup setup) throws IOException {
        Checkpoint dead = requireNonNull(resumed);
        resumed = null;
        new CommitRecovery(dead, setup).clear();
    }

    /**
     * Finishes or removes the dead runs that concern the pipeline. Only the first call in a run does anything. Returns the step that the
     * run must take instead of its current plan, or empty if it can go on with that plan.
     */
    Optional<NextStep> settle(RunSetup setup, Pipeline pipeline, RunWork work) throws IOException {
        if (hasSettled) {
            return Optional.empty();
        }
        hasSettled = true;
        // The flag is set first, since a failure below may come after part of a dead run has been published.
        hasChangedOutputs = true;
        EarlierRuns.Settled found = earlierRuns(setup, pipeline.configuration())
                .settle(pipeline, work, resumed == null ? "" : resumed.scratch().runId());
        if (found.retried().isPresent()) {
            Checkpoint dead = found.retried().get();
            folders.claim(dead.scratch());
            setup.note("The run " + dead.scratch().runId()
                    + " had done this work and stopped while it published. Finishing that, and no more.");
            return Optional.of(new NextStep.Finish(dead));
        }
        hasChangedOutputs = found.changed();
        return found.changed() ? Optional.of(new NextStep.PlanAgain()) : Optional.empty();
    }

    /** Finishes the commit of a dead run. The caller must have claimed that run's folder. */
    CommitRecovery.Finished finish(Checkpoint dead, RunSetup setup) throws IOException {
        EarlierRuns earlier = earlierRuns(setup, dead.scratch().configuration());
        hasChangedOutputs = true;
        return earlier.recoveryOf(dead).finish(earlier.finished());
    }

    /** Whether this phase has published another run's outputs, or has tried to. */
    boolean hasChangedOutputs() {
        return hasChangedOutputs;
    }
}
