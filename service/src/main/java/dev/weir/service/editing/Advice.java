package dev.weir.service.editing;

import dev.weir.api.io.FileSink;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.text.Problems;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds advice about things that are not mistakes in a pipeline, but are likely to surprise its author. */
public record Advice(PipelineFile file, Pipeline pipeline, Problems problems) {
    public void add() {
        Set<Port> read = pipeline.stages().stream()
                .flatMap(stage -> stage.inputs().stream())
                .collect(Collectors.toSet());
        for (PlannedStage stage : pipeline.stages()) {
            if (stage.isSource()) {
                stage.plan().schema().fields().stream()
                        .filter(field -> !field.doubt().isEmpty())
                        .forEach(field -> advise(stage, "reads \"" + field.name() + "\" as text: " + field.doubt()));
            } else if (stage.writesFilesIn(FileSink.Mode.FAIL)) {
                advise(
                        stage,
                        "fails the run if its path exists, as it will on a second run. For that, set `mode` to replace or append.");
            }
        }
        // Advice on the first such stage is enough, since one error handler covers them all.
        pipeline.stages().stream()
                .filter(stage -> !stage.isSink()
                        && stage.plan().flow().rejects()
                        && !read.contains(new Port(stage.name(), PipelineFile.ERRORS)))
                .findFirst()
                .ifPresent(stage ->
                        advise(stage, "fails the run if it rejects a record. To keep going, add an error handler."));
    }

    private void advise(PlannedStage stage, String message) {
        file.entries().stream()
                .filter(entry -> entry.name().text().equals(stage.name()))
                .findFirst()
                .ifPresent(entry -> problems.add(
                        Problems.Severity.ADVICE,
                        entry.name().location(),
                        "stage \"" + stage.name() + "\" " + message));
    }
}
