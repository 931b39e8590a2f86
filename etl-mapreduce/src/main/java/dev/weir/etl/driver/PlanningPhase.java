package dev.weir.etl.driver;

import dev.weir.api.UserException;
import dev.weir.api.io.Streaming;
import dev.weir.etl.commit.FileOutputs;
import dev.weir.etl.execute.Execution;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StreamRules;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.publish.Recovery;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.recover.Actions;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.Markers;
import dev.weir.etl.recover.Retries;
import dev.weir.etl.recover.RunWork;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.state.KeptState;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.text.Problems;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** The second phase of a run: it plans the pipeline with what is known, takes the leases on its destinations, and says what to do next. */
record PlanningPhase(
        RunSetup setup,
        RunFolders folders,
        RecoveryPhase recovery,
        ReplanState lessons,
        Retries retries,
        AtomicBoolean killed) {
    /**
     * @param hasRunJobs whether an earlier round has run the pipeline's jobs
     */
    NextStep plan(int round, boolean hasRunJobs) throws IOException {
        Problems problems = new Problems(setup.text(), setup.secrets());
        Pipeline pipeline = setup.validator().validate(problems, new Validator.Session() {
            @Override
            public Optional<Serializable> learned(String stage) {
                return lessons.of(stage);
            }

            @Override
            public boolean isTimeGiven() {
                return setup.options().timeIsGiven();
            }

            @Override
            public void willList(Path path, Configuration configuration) throws IOException {
                Recovery.beforeReading(
                        path, setup.id(), folders.scratch(configuration).path(), configuration, folders);
            }
        });
        List<PlannedStage> scanned = lessons.stagesToScan(pipeline, problems);
        if (scanned.isEmpty() && problems.count(Problems.Severity.UNSEEN) > 0) {
            return new NextStep.Refuse(problems.show(Problems.Severity.UNSEEN), !hasRunJobs, problems.hasMistakes());
        }
        folders.open(pipeline.configuration());
        if (!scanned.isEmpty()) {
            scan(scanned, pipeline, startRound(round));
            return new NextStep.PlanAgain();
        }
        RunWork work = Retries.concern(pipeline)
                ? retries.workOf(pipeline, setup.file(setup.parameters()).orElseThrow(), setup.options())
                : RunWork.NONE;
        Optional<NextStep> instead = recovery.settle(setup, pipeline, work);
        if (instead.isPresent()) {
            return instead.get();
        }
        Path folder = startRound(round);
        if (!hasRunJobs && problems.count(Problems.Severity.WARNING) > 0) {
            setup.note(problems.show(Problems.Severity.UNSEEN));
        }
        if (StreamRules.hasStream(pipeline.stages())) {
            return planBatch(pipeline, work, folder);
        }
        return reserve(pipeline) ? withoutPublished(pipeline, work, folder) : new NextStep.PlanAgain();
    }

    /**
     * Deletes the previous round's folder, and returns the path of this round's. The folders are named {@code attempt-N} as in Weir 0.1,
     * since a run may have to finish what that version left.
     */
    private Path startRound(int round) throws IOException {
        Scratch own = folders.own();
        own.system().delete(new Path(own.path(), "attempt-" + (round - 1)), true);
        return new Path(own.path(), "attempt-" + round);
    }

    /** Runs some stages over their whole input, only to check and revise their guesses about it. */
    private void scan(List<PlannedStage> scanned, Pipeline pipeline, Path folder) throws IOException {
        Pipeline read = scanned.get(0).isSource() ? pipeline : DryRun.leadingTo(scanned, pipeline);
        Plan scan = scanned.get(0).isSource() ? Planner.scan(scanned) : lessons.plan(read);
        Submitter submitter = new Submitter(
                setup.id(),
                setup.started(),
                read,
                scan,
                folder,
                folders.outputs()::partFolder,
                PreviewLink.None.INSTANCE);
        lessons.learnFromScan(new Execution(submitter, setup.listener()).run(killed));
    }

    private NextStep planBatch(Pipeline pipeline, RunWork work, Path folder) throws IOException {
        Pipeline batch;
        try {
            batch = KeptState.attachTo(pipeline);
        } catch (UserException e) {
            return new NextStep.Refuse(e.reason(), true, true);
        }
        if (batch.sources().stream()
                .allMatch(stage -> !(stage.operator() instanceof Streaming stream) || stream.isIdle())) {
            return new NextStep.Idle();
        }
        return reserve(batch) ? new NextStep.Execute(batch, work, folder, Set.of()) : new NextStep.PlanAgain();
    }

    /** Takes the leases on the destinations. Returns false if a destination has changed since the pipeline was planned. */
    private boolean reserve(Pipeline pipeline) throws IOException {
        Optional<Checkpoint> resumed = recovery.resumed();
        if (resumed.isPresent()) {
            resumed.get().scratch().stash(resumed.get().destinations());
        }
        folders.willWrite(FileOutputs.destinations(pipeline));
        return folders.outputs().reserve(pipeline);
    }

    /** Leaves out the sinks whose records an earlier run has published. */
    private NextStep withoutPublished(Pipeline pipeline, RunWork work, Path folder) throws IOException {
        if (work.ids().isEmpty()) {
            return new NextStep.Execute(pipeline, work, folder, Set.of());
        }
        Markers markers = new Markers(folders.own());
        Set<String> skipped = retries.published(pipeline, work, markers);
        boolean isComplete = Retries.isComplete(pipeline, skipped);
        Pipeline rest = Retries.skipping(
                skipped,
                isComplete && !new Actions(pipeline, work, markers).areDue() ? pipeline.withoutActions() : pipeline);
        return isComplete && !Retries.replacesRejects(pipeline)
                ? new NextStep.ActionsOnly(new Actions(rest, work, markers), skipped)
                : new NextStep.Execute(rest, work, folder, skipped);
    }
}
