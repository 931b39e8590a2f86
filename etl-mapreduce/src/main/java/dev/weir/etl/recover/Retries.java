package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.Receipts;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.SkippedSink;
import dev.weir.etl.graph.StreamRules;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.publish.PartNames;
import dev.weir.etl.publish.Target;
import dev.weir.etl.run.RunOptions;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** Recognises the sinks of a run whose records an earlier run has published, so that a retry does not append them twice. */
public final class Retries {
    private static final String WRITTEN = "written-";

    private final WorkIds ids = new WorkIds();

    /** The dead runs whose files this run has finished publishing. */
    private final Set<String> finishedRuns = new HashSet<>();

    /** The work ids of the dead runs that this run has finished from their checkpoints. */
    private final Set<String> finishedWork = new HashSet<>();

    public void finishedFilesOf(String runId) {
        finishedRuns.add(runId);
    }

    public void finished(Checkpoint dead) {
        finishedWork.addAll(dead.work().ids().values());
    }

    private static boolean appends(Pipeline pipeline) {
        return pipeline.stages().stream().anyMatch(stage -> stage.isSink() && stage.effect() == Effect.ADDS);
    }

    /**
     * Whether the pipeline needs work ids to recognise a retry: it has no stream, and it either appends or has a sink that a later run may
     * have to finish.
     */
    public static boolean concern(Pipeline pipeline) {
        return !StreamRules.hasStream(pipeline.stages())
                && (appends(pipeline) || pipeline.stages().stream().anyMatch(stage -> stage.publishesItself()));
    }

    public RunWork workOf(Pipeline pipeline, PipelineFile file, RunOptions options) throws IOException {
        String replayed = pipeline.configuration().get(Parameters.REPLAY);
        if (replayed != null) {
            return replayed.isEmpty()
                    ? RunWork.NONE
                    : new RunWork(WorkIds.ofReplay(pipeline, replayed), appends(pipeline), options.again());
        }
        return new RunWork(
                ids.of(pipeline, file, options.timeIsGiven()),
                appends(pipeline) && options.timeIsGiven(),
                options.again());
    }

    /**
     * Returns the sinks whose destinations already hold this run's records. Call this while holding the destinations' leases, after dead
     * runs have been finished. A sink that cannot tell, such as one for a message broker, is not returned, and so writes its records again.
     */
    public Set<String> published(Pipeline pipeline, RunWork work, Markers markers) throws IOException {
        Set<String> found = holding(Effect.ADDS, pipeline, work, markers);
        if (!found.isEmpty()) {
            // A sink that never overwrites would fail the retry at the output that the first run made.
            found.addAll(holding(Effect.ONCE, pipeline, work, markers));
        }
        return found;
    }

    private Set<String> holding(Effect effect, Pipeline pipeline, RunWork work, Markers markers) throws IOException {
        Set<String> found = new LinkedHashSet<>();
        for (PlannedStage stage : pipeline.stages()) {
            String id = work.ids().get(stage.name());
            if (id != null
                    && !work.again()
                    && stage.effect() == effect
                    && holds(stage, id, work, markers, pipeline.configuration())) {
                found.add(stage.name());
            }
        }
        return found;
    }

    private boolean holds(PlannedStage stage, String id, RunWork work, Markers markers, Configuration configuration)
            throws IOException {
        if (finishedWork.contains(id)) {
            return true;
        } else if (stage.writesFiles()) {
            Target target = Target.of(stage.asFileSink().destination().path(), configuration);
            return stage.effect() == Effect.ONCE
                    ? target.system().exists(target.path())
                            && (work.keepsReceipts() ? markers.has(WRITTEN + id) : !finishedRuns.isEmpty())
                    : (work.keepsReceipts() || !finishedRuns.isEmpty())
                            && PartNames.anyOf(target, id, run -> work.keepsReceipts() || finishedRuns.contains(run));
        }
        try {
            return work.keepsReceipts()
                    && stage.operator() instanceof Receipts receipts
                    && receipts.holds(id, configuration);
        } catch (UserException e) {
            throw new UserException("Stage \"" + stage.name() + "\" " + e.reason(), e);
        }
    }

    /**
     * Sets a marker for each file sink that never overwrites. Such a sink's files have no work id in their names, so the marker tells a
     * retry that the output is from the same work. Call this before publishing.
     */
    public static void markWritten(Pipeline pipeline, RunWork work, Markers markers) throws IOException {
        for (PlannedStage stage : pipeline.stages()) {
            if (work.receiptOf(stage.name()).isPresent() && stage.writesFiles() && stage.effect() == Effect.ONCE) {
                markers.set(WRITTEN + work.ids().get(stage.name()));
            }
        }
    }

    /**
     * Whether some sink of rejects replaces its output. Other runs may have overwritten this work's rejects, so a retry writes them again.
     */
    public static boolean replacesRejects(Pipeline pipeline) {
        Set<String> rejects = pipeline.fedOnlyByRejects();
        return pipeline.stages().stream()
                .anyMatch(
                        stage -> stage.isSink() && rejects.contains(stage.name()) && stage.effect() == Effect.REPLACES);
    }

    /** Whether all the run's records, but for its rejects, have been published. */
    public static boolean isComplete(Pipeline pipeline, Set<String> published) {
        Set<String> rejects = pipeline.fedOnlyByRejects();
        return !rejects.containsAll(published)
                && pipeline.stages().stream()
                        .filter(PlannedStage::isSink)
                        .allMatch(sink -> published.contains(sink.name()) || rejects.contains(sink.name()));
    }

    public static Pipeline skipping(Set<String> published, Pipeline pipeline) {
        return pipeline.with(pipeline.stages().stream()
                .map(stage -> published.contains(stage.name()) ? stage.with(new SkippedSink()) : stage)
                .toList());
    }

    public static String describe(Set<String> published) {
        return "An earlier run with the same pipeline, parameters, time and input has published the records of "
                + published.stream().map(stage -> "\"" + stage + "\"").collect(Collectors.joining(", "))
                + " already, so this run adds nothing there. To add them once more, run it with --again.";
    }
}
