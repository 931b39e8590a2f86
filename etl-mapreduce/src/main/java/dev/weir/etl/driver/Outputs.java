package dev.weir.etl.driver;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Marked;
import dev.weir.api.io.Sink;
import dev.weir.etl.commit.CommitLog;
import dev.weir.etl.commit.CommitStep;
import dev.weir.etl.commit.Coordinator;
import dev.weir.etl.commit.Decision;
import dev.weir.etl.commit.FileOutputs;
import dev.weir.etl.commit.MarkFile;
import dev.weir.etl.commit.StagedSink;
import dev.weir.etl.commit.StagedSinks;
import dev.weir.etl.execute.Execution;
import dev.weir.etl.execute.FaultMessages;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Step;
import dev.weir.etl.publish.Publication;
import dev.weir.etl.publish.Recovery;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.CommitRecovery;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.task.StageCounts;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * All the outputs of a live run, from their leases to their commit. What a commit leaves undone is finished by {@link CommitRecovery}.
 */
public final class Outputs implements Closeable {
    private final Scratch scratch;
    private final Publication files;
    private final StagedSinks sinks = new StagedSinks();
    private final Map<String, Marked> marks = new LinkedHashMap<>();
    private @Nullable Coordinator coordinator;

    Outputs(Scratch scratch, Recovery.Listener listener) throws IOException {
        this.scratch = scratch;
        this.files = new Publication(scratch.runId(), scratch.path(), scratch.configuration(), listener);
    }

    /**
     * Takes the leases on the pipeline's files, and finishes what dead runs left there.
     *
     * @return false if a destination has changed since its sink was planned, so that the pipeline must be planned again
     */
    boolean reserve(Pipeline pipeline) throws IOException {
        Collection<FileSink> all = FileOutputs.sinks(pipeline).values();
        files.reserve(Stream.concat(
                        all.stream().map(sink -> sink.destination().path()),
                        pipeline.stages().stream()
                                .filter(PlannedStage::publishesItself)
                                .flatMap(stage -> stage.asSink().leasedPath().stream()))
                .toList());
        for (FileSink sink : all) {
            if (!sink.isCurrent(pipeline.configuration())) {
                return false;
            }
        }
        return true;
    }

    /** Prepares the reserved outputs for the round that the checkpoint describes, and deletes what an earlier round staged. */
    void begin(Pipeline pipeline, Checkpoint round) throws IOException {
        sinks.clearUp();
        for (PlannedStage stage : pipeline.stages()) {
            if (stage.operator() instanceof Marked source) {
                marks.put(stage.name(), source);
            }
        }
        // A source with no mark yet reads everything, and so may replace what is there.
        Set<String> increments = Pipeline.fedOnlyByIncrements(
                pipeline.stages(), source -> !source.markBefore().isEmpty());
        Map<String, Publication.Request> requests = new LinkedHashMap<>();
        FileOutputs.sinks(pipeline)
                .forEach((stage, sink) -> requests.put(
                        stage,
                        new Publication.Request(
                                sink,
                                round.work().ids().getOrDefault(stage, ""),
                                round.appending().contains(stage),
                                increments.contains(stage))));
        files.begin(
                requests,
                pipeline.sources().stream()
                        .flatMap(stage -> stage.asSource().files().stream())
                        .toList());
        for (Marked source : marks.values()) {
            new MarkFile(source).requireUnchanged(scratch.configuration());
        }
        for (int step = 0; step < pipeline.stages().size(); step++) {
            PlannedStage stage = pipeline.stages().get(step);
            if (stage.publishesItself()) {
                sinks.prepare(new StagedSink(
                        stage.name(),
                        stage.asSink(),
                        new Sink.Staging(
                                scratch.runId(),
                                Submitter.sinkFolder(round.folder(), step),
                                scratch.configuration(),
                                round.work().receiptOf(stage.name()))));
            }
        }
    }

    Path partFolder(String stage, int job) {
        return files.partFolder(stage, job);
    }

    /** @throws UserException if the error handler got more rejects than its limit, or publishing failed */
    void publish(Pipeline pipeline, Plan plan, Execution execution, Consumer<String> notes, RunListener listener)
            throws IOException {
        Decision decision = new Decision(assemble(plan, execution), execution.counts());
        checkRejects(pipeline, execution.counts(), listener);
        listener.publishing(execution.counts());
        files.confirm();
        files.sync();
        boolean hasSinks = !sinks.stages().isEmpty();
        CommitStep fileStep = new CommitStep("", files.stages(), files.committer(hasSinks, listener::committed));
        Coordinator committing = new Coordinator(new CommitLog(scratch), sinks.steps(decision, fileStep), notes);
        coordinator = committing;
        try {
            committing.commit(
                    decision,
                    () -> !hasSinks || (files.stages().isEmpty() && sinks.areOneTransaction()),
                    sinks.folders());
        } catch (CommitConflictException e) {
            throw new UserException(committing.describe(e), e);
        } catch (IOException | RuntimeException e) {
            if (!hasSinks || !haveChanged()) {
                throw e;
            }
            throw new UserException(describeFailure(e, committing), e);
        }
    }

    /** Makes the file outputs from their parts, and gives the commit messages of the other sinks. */
    private Map<String, List<CommitMessage>> assemble(Plan plan, Execution execution) throws IOException {
        for (int index = 0; index < plan.steps().size(); index++) {
            Step step = plan.steps().get(index);
            int position = index;
            if (step.writesFiles()) {
                files.assemble(
                        step.name(),
                        plan.jobs().stream()
                                .filter(job -> job.steps().contains(position))
                                .map(JobPlan::number)
                                .toList(),
                        execution.messagesOf(step.name()));
            } else if (marks.containsKey(step.name()) && step.isOutput()) {
                files.assemble(step.name(), List.of(), List.of());
            }
        }
        return sinks.stages().stream().collect(Collectors.toMap(stage -> stage, execution::messagesOf));
    }

    private String describeFailure(Exception failure, Coordinator committing) {
        Set<String> standing = new LinkedHashSet<>(committing.committed());
        standing.addAll(sinks.committed());
        return "Publishing failed: " + failure.getMessage() + "\n"
                + (standing.isEmpty() ? "That write may have gone through." : Coordinator.whatStands(standing))
                + (isPending()
                        ? " Nothing is lost. The pipeline's next run finishes it first, and `--resume "
                                + scratch.runId() + "` does only that."
                        : "");
    }

    private void checkRejects(Pipeline pipeline, Map<String, StageCounts> counts, RunListener listener)
            throws IOException {
        Optional<String> excess = FaultMessages.tooManyRejects(pipeline, counts);
        if (excess.isPresent()) {
            Optional<String> kept = files.stages().contains(PipelineFile.ERRORS)
                    ? files.setAside(PipelineFile.ERRORS)
                    : Optional.empty();
            kept.ifPresent(listener::keptRejects);
            throw new UserException(excess.get()
                    + kept.map(path -> "\nThe rejects were kept in " + path + ".")
                            .orElse(""));
        }
    }

    /** Whether a later run has to finish this run's commit. */
    boolean isPending() {
        return coordinator != null && coordinator.isPending();
    }

    /** Whether any output that a user can see may have changed, or will change when a later run finishes the commit. */
    boolean haveChanged() {
        return files.isCommitted()
                || sinks.mayHaveChanged()
                || isPending()
                || (coordinator != null && !coordinator.committed().isEmpty());
    }

    @Override
    public void close() throws IOException {
        if (isPending()) {
            sinks.close();
            files.leave();
            return;
        }
        try (files) {
            sinks.clearUp();
        }
    }
}
