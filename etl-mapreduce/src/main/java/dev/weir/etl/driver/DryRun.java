package dev.weir.etl.driver;

import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.etl.execute.Execution;
import dev.weir.etl.execute.FaultMessages;
import dev.weir.etl.execute.Submitter;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.task.PreviewLink;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Runs a pipeline's jobs only to observe them, as a preview does. Each sink is replaced by one that discards its records, and nothing is
 * published, so a dry run cannot change an output.
 *
 * @param pipeline a pipeline whose sources make no guesses
 */
public record DryRun(String id, Instant started, Pipeline pipeline, PreviewLink preview) {
    /**
     * The failures that a real run would have had on the same records.
     *
     * @param failure the message for a reject that no stage reads, or for too many rejects. It is empty if neither happened
     * @param brokenGates the message of each gate that failed. A gate is a stage that only checks its input
     */
    public record Result(Optional<String> failure, List<String> brokenGates) {}

    /**
     * @throws UserException if a job failed, or {@code killed} was set
     */
    public Result run(AtomicBoolean killed, RunListener listener) throws IOException {
        Pipeline harmless = pipeline.with(pipeline.stages().stream()
                .map(stage -> stage.isSink() ? stage.with(Discard.INSTANCE) : stage)
                .toList());
        Execution execution = execute(harmless, killed, listener);
        if (execution.outcome().callsForAnotherPlan()) {
            throw new IllegalStateException("A preview's plan left out jobs");
        }
        return new Result(
                execution.untakenReject().or(() -> FaultMessages.tooManyRejects(harmless, execution.counts())),
                execution.brokenGates());
    }

    /** Runs the transforms that make guesses, and the stages that feed them. Returns what those transforms learned, by stage name. */
    public Map<String, Serializable> learn(AtomicBoolean killed) throws IOException {
        List<PlannedStage> guessers = pipeline.stages().stream()
                .filter(PlannedStage::guessesAsItTransforms)
                .toList();
        Map<String, Serializable> learned = new HashMap<>();
        if (!guessers.isEmpty()) {
            execute(leadingTo(guessers, pipeline), killed, new RunListener() {})
                    .outcome()
                    .revisions()
                    .forEach((stage, revision) -> learned.put(stage, revision.learned()));
        }
        return learned;
    }

    private Execution execute(Pipeline harmless, AtomicBoolean killed, RunListener listener) throws IOException {
        Path scratch = new Resources(pipeline.configuration()).scratch(id);
        FileSystem system = FileSystems.of(scratch, pipeline.configuration());
        system.mkdirs(scratch, new FsPermission((short) 0700));
        try {
            Plan plan = new Planner(harmless, Set.of()).plan();
            Execution execution = new Execution(
                    new Submitter(id, started, harmless, plan, scratch, (stage, job) -> scratch, preview), listener);
            execution.run(killed);
            return execution;
        } finally {
            system.delete(scratch, true);
        }
    }

    /** Returns a pipeline of only the given stages and the stages that feed them. Rejects that none of these stages reads are discarded. */
    static Pipeline leadingTo(List<PlannedStage> ends, Pipeline pipeline) {
        Set<String> wanted = ends.stream().map(PlannedStage::name).collect(Collectors.toCollection(HashSet::new));
        Deque<PlannedStage> kept = new ArrayDeque<>();
        for (int i = pipeline.stages().size() - 1; i >= 0; i--) {
            PlannedStage stage = pipeline.stages().get(i);
            if (wanted.contains(stage.name())) {
                kept.addFirst(stage.isSink() ? stage.with(Discard.INSTANCE) : stage);
                stage.inputs().forEach(port -> wanted.add(port.stage()));
            }
        }
        List<Port> untaken = kept.stream()
                .map(stage -> new Port(stage.name(), PipelineFile.ERRORS))
                .filter(port ->
                        kept.stream().noneMatch(reader -> reader.inputs().contains(port)))
                .toList();
        kept.add(new PlannedStage(
                PipelineFile.ERRORS,
                "",
                untaken,
                Collections.nCopies(untaken.size(), PlannedStage.HANDLED),
                StagePlan.sink(Discard.INSTANCE, PlannedStage.HANDLED),
                new PlannedStage.Usage(Set.of(), 0, Optional.empty())));
        return pipeline.with(List.copyOf(kept));
    }

    private enum Discard implements Sink, EventWriter {
        INSTANCE;

        @Override
        public EventWriter open(Staging staging, String attempt, TaskContext task) {
            return this;
        }

        @Override
        public void write(Event event) {}

        @Override
        public void finish() {}
    }
}
