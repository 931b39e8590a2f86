package dev.weir.etl.driver;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.recover.Actions;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.CommitRecovery;
import dev.weir.etl.recover.FinishedJobs;
import dev.weir.etl.recover.Retries;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of a pipeline file. It recovers what earlier runs left, plans, executes and commits, and plans again whenever a guess proves
 * wrong. One pass of planning and executing is called a round.
 */
public final class Run {
    private static final Logger LOG = LoggerFactory.getLogger(Run.class);

    /** Stops a plugin whose guesses never settle. Guesses normally only widen, so the rounds end without this limit. */
    private static final int MAX_ROUNDS = 50;

    private final Map<String, String> given;
    private final AtomicBoolean killed = new AtomicBoolean();
    private final Retries retries = new Retries();
    private final ReplanState lessons;
    private final RunFolders folders;
    private final RecoveryPhase recovery;
    private RunSetup setup;
    private String resumed = "";
    private Progress progress = Progress.WORKING;
    private Map<String, StageCounts> counts = Map.of();
    private @Nullable ExecutionPhase lastRound;
    private NextStep.@Nullable Refuse refusal;

    private enum Progress {
        WORKING,
        /** The run is completing an earlier run's work, so a failure must not claim that nothing was written. */
        FINISHING,
        PUBLISHED
    }

    /**
     * @param secrets collects the secrets that the run uses, so that the caller can hide them in the run's log
     */
    public Run(
            String id, Instant started, PipelineText text, Validator validator, Secrets secrets, RunListener listener) {
        this.given = validator.parameters();
        this.setup = new RunSetup(id, started, text, validator, secrets, RunOptions.NONE, listener)
                .with(started, Parameters.withTime(given, started), RunOptions.NONE);
        this.lessons = new ReplanState(setup::note);
        this.folders = new RunFolders(setup, retries);
        this.recovery = new RecoveryPhase(folders, retries);
    }

    /**
     * Stops the run's jobs, after which {@link #execute} cleans up and returns. Publishing that has already begun is completed. This method
     * may be called from any thread.
     */
    public void kill() {
        killed.set(true);
    }

    /** Makes this run continue from where an earlier run of the same file failed, with that run's parameters and time. */
    public Run resuming(String runId) {
        resumed = runId;
        return this;
    }

    public Run with(RunOptions chosen) {
        setup = setup.with(setup.started(), setup.parameters(), chosen);
        return this;
    }

    /** Runs the pipeline, as the user that the calling thread is acting as. A failure is returned in the report, and is not thrown. */
    public RunReport execute() {
        try {
            if (resumed.isEmpty() || !resume()) {
                roundUntilDone();
            }
            return report("");
        } catch (UserException e) {
            LOG.info("The run failed", e);
            return report(e.reason());
        } catch (IOException | RuntimeException e) {
            LOG.error("The run failed", e);
            return report("The run failed: "
                    + String.valueOf(
                                    e instanceof IOException && !(e instanceof java.nio.file.FileSystemException)
                                            ? e.getMessage()
                                            : e)
                            .lines()
                            .findFirst()
                            .orElse(""));
        } catch (Error e) {
            // A server outlives the error, so without this cleanup the run's leases would be held forever.
            folders.clearUp(false);
            throw e;
        }
    }

    /**
     * Adopts the parameters and the guesses of the run that is being resumed. If that run had only its publishing left, this finishes the
     * publishing and returns true.
     */
    private boolean resume() throws IOException {
        Checkpoint dead = recovery.claimToResume(resumed, setup, given);
        setup = setup.with(dead.started(), dead.parametersWith(given), dead.options());
        if (!dead.scratch().isPending()) {
            lessons.adopt(FinishedJobs.guessesOf(dead));
            return false;
        }
        try {
            finish(dead);
            return true;
        } catch (CommitConflictException e) {
            throw new UserException(String.valueOf(e.getMessage()), e);
        }
    }

    private void roundUntilDone() throws IOException {
        PlanningPhase planning = new PlanningPhase(setup, folders, recovery, lessons, retries, killed);
        for (int round = 1; round <= MAX_ROUNDS; round++) {
            if (take(planning.plan(round, lastRound != null))) {
                return;
            }
        }
        throw new IllegalStateException("The sources' guesses did not settle in " + MAX_ROUNDS + " rounds");
    }

    /** Carries out the step that planning chose. Returns false if the run must be planned again. */
    private boolean take(NextStep next) throws IOException {
        if (next instanceof NextStep.Refuse refuse) {
            refusal = refuse;
            throw new UserException(refuse.problems());
        } else if (next instanceof NextStep.Finish finish) {
            try {
                finish(finish.dead());
            } catch (CommitConflictException e) {
                // The dead run has been abandoned, so this run must do the work itself.
                setup.note(String.valueOf(e.getMessage()));
                progress = Progress.WORKING;
                return false;
            }
        } else if (next instanceof NextStep.ActionsOnly only) {
            progress = Progress.FINISHING;
            folders.clearUp(false);
            only.actions().run();
            noteSkipped(only.skipped());
        } else if (next instanceof NextStep.Execute planned) {
            ExecutionPhase round = new ExecutionPhase(planned, setup, folders, lessons);
            lastRound = round;
            counts = round.counts();
            if (!round.runJobs(recovery, killed)) {
                return false;
            }
            afterCommit(round.commit());
            noteSkipped(planned.skipped());
        }
        return !(next instanceof NextStep.PlanAgain);
    }

    private void noteSkipped(Set<String> sinks) {
        if (!sinks.isEmpty()) {
            setup.note(Retries.describe(sinks));
        }
    }

    /** Finishes a dead run's commit, and reports that run's counts as this run's own. */
    private void finish(Checkpoint dead) throws IOException {
        progress = Progress.FINISHING;
        CommitRecovery.Finished finished = recovery.finish(dead, setup);
        counts = finished.counts();
        afterCommit(finished.actions());
    }

    private void afterCommit(Actions actions) throws IOException {
        progress = Progress.PUBLISHED;
        // The leases are released first, since an action may take long and other runs need not wait for it.
        folders.clearUp(false);
        setup.listener().published();
        actions.run();
    }

    /** Clears up, and says how the run went. */
    private RunReport report(String failure) {
        boolean untouched = progress == Progress.WORKING && !folders.haveOutputsChanged();
        boolean kept = folders.clearUp(
                !failure.isEmpty() && untouched && !killed.get() && lastRound != null && lastRound.canBeResumed());
        boolean invalid = refusal != null && refusal.isInFile();
        RunReport.Status status = failure.isEmpty()
                ? RunReport.Status.SUCCEEDED
                : killed.get() && untouched ? RunReport.Status.KILLED : RunReport.Status.FAILED;
        return new RunReport(
                setup.id(),
                status,
                lastRound == null ? 0 : lastRound.jobs(),
                counts,
                setup.secrets()
                                .hide(
                                        failure.isEmpty() || invalid || !untouched || recovery.hasChangedOutputs()
                                                ? failure
                                                : reassure(failure))
                        + (kept ? "\nWith `--resume " + setup.id() + "` a run skips the jobs that finished." : ""),
                invalid,
                progress == Progress.PUBLISHED,
                status == RunReport.Status.FAILED && untouched && !(refusal != null && refusal.isMistake()));
    }

    /**
     * Adds "Nothing was written." to a failure message. The sentence goes at the end of the first line or, if the message ends with an
     * excerpt of the pipeline file, on a new last line.
     */
    private static String reassure(String failure) {
        if (failure.endsWith("^")) {
            return failure + "\nNothing was written.";
        }
        return failure.replaceFirst("(?m)\\.?$", ". Nothing was written.");
    }
}
