package dev.weir.etl.driver;

import dev.weir.etl.execute.Execution;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.recover.Actions;
import dev.weir.etl.recover.BackfillRejects;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.FinishedJobs;
import dev.weir.etl.recover.Markers;
import dev.weir.etl.recover.Retries;
import dev.weir.etl.recover.RunWork;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.task.StageCounts;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The last two phases of one round: it runs the jobs, and then commits what they have staged. */
final class ExecutionPhase {
    private final RunSetup setup;
    private final RunFolders folders;
    private final ReplanState lessons;
    private final RunWork work;
    private final Set<String> appending;
    private final Submitter submitter;
    private final Execution execution;
    private @Nullable FinishedJobs finishedJobs;

    ExecutionPhase(NextStep.Execute planned, RunSetup setup, RunFolders folders, ReplanState lessons)
            throws IOException {
        this.setup = setup;
        this.folders = folders;
        this.lessons = lessons;
        this.work = planned.work();
        this.appending = keptRejects(planned.pipeline(), setup);
        Pipeline pipeline = BackfillRejects.appending(appending, planned.pipeline());
        this.submitter = new Submitter(
                setup.id(),
                setup.started(),
                pipeline,
                lessons.plan(pipeline),
                planned.folder(),
                folders.outputs()::partFolder,
                PreviewLink.None.INSTANCE);
        this.execution = new Execution(submitter, setup.listener());
    }

    private static Set<String> keptRejects(Pipeline pipeline, RunSetup setup) throws IOException {
        if (setup.options().dayBefore().isEmpty()) {
            return Set.of();
        }
        Map<String, String> before = new LinkedHashMap<>(setup.parameters());
        before.put(Parameters.TIME, setup.options().dayBefore().get().toString());
        return BackfillRejects.sinksToKeep(
                pipeline,
                setup.file(setup.parameters()).orElseThrow(),
                setup.file(before).orElseThrow());
    }

    /** Runs the jobs. Returns false if they showed that the run must be planned again. */
    boolean runJobs(RecoveryPhase recovery, AtomicBoolean killed) throws IOException {
        setup.listener().planned(submitter.pipeline(), submitter.plan());
        execution.keepIn(begin(recovery));
        if (lessons.learn(execution.run(killed))) {
            finishedJobs = null;
            return false;
        }
        return true;
    }

    /** Prepares the outputs and, if this run resumes another, takes over that run's finished jobs. */
    private FinishedJobs begin(RecoveryPhase recovery) throws IOException {
        Checkpoint checkpoint = Checkpoint.of(
                folders.own(),
                setup.text(),
                setup.parameters(),
                setup.started(),
                submitter.folder(),
                submitter.pipeline(),
                appending,
                work);
        FinishedJobs finished = new FinishedJobs(checkpoint, submitter, lessons.guesses());
        Optional<Checkpoint> resumed = recovery.resumed();
        if (resumed.isPresent()) {
            finished.requireAsIn(resumed.get());
        }
        folders.willWrite(checkpoint.destinations());
        // The checkpoint is written before any sink stages output, so that a later run can remove what was staged.
        if (!checkpoint.sinks().isEmpty()) {
            checkpoint.write();
        }
        folders.outputs().begin(submitter.pipeline(), checkpoint);
        finishedJobs = finished;
        if (resumed.isPresent()) {
            finished.adopt(resumed.get());
            recovery.clearResumed(setup);
            setup.note("Skipping " + finished.count() + " of " + jobs() + " jobs, which the run "
                    + resumed.get().scratch().runId() + " had finished.");
        }
        return finished;
    }

    /** Publishes the outputs, and returns the actions that are to run afterwards. */
    Actions commit() throws IOException {
        execution.warnings().forEach(setup::note);
        Actions actions = new Actions(submitter.pipeline(), work, new Markers(folders.own()));
        actions.markDue();
        Retries.markWritten(submitter.pipeline(), work, actions.markers());
        folders.outputs().publish(submitter.pipeline(), submitter.plan(), execution, setup::note, setup.listener());
        return actions;
    }

    int jobs() {
        return submitter.plan().jobs().size();
    }

    Map<String, StageCounts> counts() {
        return execution.counts();
    }

    /** Whether a later run can resume this one: some jobs have finished, and no record caused a failure that would happen again. */
    boolean canBeResumed() {
        return finishedJobs != null && finishedJobs.count() > 0 && !execution.hasFault();
    }
}
