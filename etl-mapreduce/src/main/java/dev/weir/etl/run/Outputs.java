package dev.weir.etl.run;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Incremental;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Step;
import dev.weir.etl.publish.Publication;
import dev.weir.etl.publish.Recovery;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.publish.Target;
import dev.weir.etl.task.StageCounts;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/**
 * All the outputs of a run. Databases commit first, then the files and the marks of incremental sources are published
 * together, and last come the sinks that cannot take a write back. Where that is more than one step, the run first records
 * its decision, and whatever it leaves undone is finished by {@link Heir}.
 */
final class Outputs implements Closeable {
    private final Scratch scratch;
    private final Publication files;
    private final Sinks sinks = new Sinks();
    private final Map<String, Incremental> marks = new LinkedHashMap<>();
    private boolean pending;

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
        Collection<FileSink> all = fileSinks(pipeline).values();
        files.reserve(all);
        for (FileSink sink : all) {
            if (!sink.isCurrent(pipeline.configuration())) {
                return false;
            }
        }
        return true;
    }

    /** Readies the reserved outputs for the attempt that the checkpoint is of, and drops what an earlier one staged. */
    void begin(Pipeline pipeline, Checkpoint attempt) throws IOException {
        sinks.clearUp();
        for (PlannedStage stage : pipeline.stages()) {
            if (stage.operator() instanceof Incremental source) {
                marks.put(stage.name(), source);
            }
        }
        // A source with no mark yet reads everything, and so may replace what is there.
        Set<String> increments = Pipeline.fedOnlyByIncrements(
                pipeline.stages(), source -> !source.markBefore().isEmpty());
        Map<String, Publication.Request> requests = new LinkedHashMap<>();
        fileSinks(pipeline)
                .forEach((stage, sink) -> requests.put(
                        stage,
                        new Publication.Request(
                                sink,
                                attempt.work().ids().getOrDefault(stage, ""),
                                attempt.appending().contains(stage),
                                increments.contains(stage))));
        files.begin(
                requests,
                pipeline.sources().stream()
                        .flatMap(stage -> ((Source) stage.operator()).files().stream())
                        .toList());
        for (Incremental source : marks.values()) {
            new MarkFile(source).requireUnchanged(scratch.configuration());
        }
        for (int step = 0; step < pipeline.stages().size(); step++) {
            PlannedStage stage = pipeline.stages().get(step);
            if (stage.operator() instanceof Sink sink) {
                sinks.prepare(
                        stage.name(),
                        sink,
                        new Sink.Staging(
                                scratch.runId(),
                                Submitter.sinkFolder(attempt.folder(), step),
                                scratch.configuration(),
                                attempt.work().receiptOf(stage.name())));
            }
        }
    }

    /** By stage, with the marks of incremental sources. */
    static Map<String, FileSink> fileSinks(Pipeline pipeline) {
        Map<String, FileSink> fileSinks = new LinkedHashMap<>();
        for (PlannedStage stage : pipeline.stages()) {
            if (stage.operator() instanceof FileSink sink) {
                fileSinks.put(stage.name(), sink);
            } else if (stage.operator() instanceof Incremental source) {
                fileSinks.put(stage.name(), new MarkFile(source));
            }
        }
        return fileSinks;
    }

    /** Where a pipeline's files go. The first holds the journal's commit. */
    static List<URI> destinations(Pipeline pipeline) throws IOException {
        List<URI> all = new ArrayList<>();
        for (FileSink sink : fileSinks(pipeline).values()) {
            all.add(Target.of(sink.destination().path(), pipeline.configuration())
                    .path()
                    .toUri());
        }
        return all;
    }

    Path partFolder(String stage, int job) {
        return files.partFolder(stage, job);
    }

    /** @throws UserException if the error handler got more rejects than its limit, or publishing failed */
    void publish(Pipeline pipeline, Plan plan, Execution execution, Consumer<String> notes, RunListener listener)
            throws IOException {
        Map<String, List<String>> attempts = new HashMap<>();
        for (int index = 0; index < plan.steps().size(); index++) {
            Step step = plan.steps().get(index);
            int position = index;
            if (step.operator() instanceof FileSink) {
                files.assemble(
                        step.name(),
                        plan.jobs().stream()
                                .filter(job -> job.steps().contains(position))
                                .map(JobPlan::number)
                                .toList());
            } else if (marks.containsKey(step.name())) {
                files.assemble(step.name(), List.of());
            } else if (step.operator() instanceof Sink) {
                attempts.put(step.name(), execution.attemptsThatRan(index));
            }
        }
        checkRejects(pipeline, execution.counts());
        listener.publishing(execution.counts());
        files.confirm();
        files.sync();
        try {
            sinks.commitTransactions(attempts, atOnce -> decide(atOnce, new Decision(attempts, execution.counts())));
            if (pending) {
                scratch.raise(Scratch.Flag.APPLIED, "");
            }
            files.publish(listener::committed);
            sinks.published().addAll(files.stages());
            sinks.commitTheRest(attempts, notes);
            if (pending) {
                scratch.raise(Scratch.Flag.OVER, "");
                pending = false;
            }
        } catch (IOException | RuntimeException e) {
            pending = pending && isDecided();
            if (!pending && !sinks.haveChanged()) {
                throw e;
            }
            throw new UserException(
                    "Publishing failed: " + e.getMessage() + "\n"
                            + (sinks.published().isEmpty()
                                    ? "That write may have gone through."
                                    : "What these stages wrote stands: " + String.join(", ", sinks.published()) + ".")
                            + (pending
                                    ? " Nothing is lost. The pipeline's next run finishes it first, and `--resume "
                                            + scratch.runId() + "` does only that."
                                    : ""),
                    e);
        }
    }

    private void decide(boolean sinksAtOnce, Decision decision) throws IOException {
        if (!sinks.stages().isEmpty() && !(sinksAtOnce && files.stages().isEmpty())) {
            files.hold();
            scratch.sync(sinks.folders());
            pending = true;
            scratch.raise(Scratch.Flag.DECIDED, decision.format());
        } else if (scratch.readCheckpoint().isPresent()) {
            scratch.raise(Scratch.Flag.OVER, "");
        }
    }

    private void checkRejects(Pipeline pipeline, Map<String, StageCounts> counts) throws IOException {
        Optional<String> excess = Faults.tooManyRejects(pipeline, counts);
        if (excess.isPresent()) {
            String kept = !files.stages().contains(PipelineFile.ERRORS)
                    ? ""
                    : "\nThe rejects were kept in " + files.setAside(PipelineFile.ERRORS) + ".";
            throw new UserException(excess.get() + kept);
        }
    }

    /** Whether a later run has to finish this one. */
    boolean isPending() {
        return pending;
    }

    /** Where that cannot be told, it is taken to be so, and nothing is removed. */
    private boolean isDecided() {
        try {
            return scratch.isPending();
        } catch (IOException e) {
            return true;
        }
    }

    /** Whether anything that a user can see may have changed, or will. */
    boolean haveChanged() {
        return files.isCommitted() || sinks.haveChanged() || pending;
    }

    @Override
    public void close() throws IOException {
        if (pending) {
            files.leave();
            return;
        }
        try (files) {
            sinks.clearUp();
        }
    }
}
