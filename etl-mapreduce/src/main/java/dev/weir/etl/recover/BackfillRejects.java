package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.FileSink;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Keeps the rejects of every day of a backfill. A sink of rejects that replaces its output does so on the first day, and adds to it
 * on each later day that writes to the same place.
 */
public final class BackfillRejects {
    private BackfillRejects() {}

    /** The sinks that must add to what the run of the day before has written. */
    public static Set<String> sinksToKeep(Pipeline pipeline, PipelineFile today, PipelineFile dayBefore) {
        Set<String> rejects = pipeline.fedOnlyByRejects();
        return pipeline.stages().stream()
                .filter(stage -> stage.isSink() && rejects.contains(stage.name()) && stage.effect() == Effect.REPLACES)
                // A stage between the rejects and the sink may have given each day a partition of its own.
                .filter(stage -> !(stage.writesFilesIn(FileSink.Mode.REPLACE_PARTITIONS)
                        && !stage.inputs().stream().allMatch(Port::isErrors)))
                .map(PlannedStage::name)
                .filter(name -> today.propertiesOf(name).equals(dayBefore.propertiesOf(name)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Returns the pipeline with the {@code kept} sinks changed to append. File sinks are left as they are, since they keep their old
     * records when they are published.
     */
    public static Pipeline appending(Set<String> kept, Pipeline pipeline) {
        return pipeline.with(pipeline.stages().stream()
                .map(stage -> kept.contains(stage.name()) && stage.publishesItself()
                        ? stage.with(
                                stage.asSink()
                                        .appending()
                                        .orElseThrow(
                                                () -> new UserException(
                                                        "Stage \"" + stage.name()
                                                                + "\" would replace the rejects of the earlier days. Have it append, or write each day's elsewhere with ${run:date}.")))
                        : stage)
                .toList());
    }
}
