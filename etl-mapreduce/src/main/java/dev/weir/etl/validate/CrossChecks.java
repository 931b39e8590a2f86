package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Streaming;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.graph.StreamRules;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.publish.Target;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.values.io.TableFormats;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The checks that involve more than one stage. They run after every stage has been planned.
 *
 * @param planned the planned stages by name. A stage that could not be planned is absent
 */
record CrossChecks(List<PipelineFile.StageEntry> entries, Map<String, PlannedStage> planned, ValidationScope scope) {
    void report() throws IOException {
        checkDestinations();
        checkDatasets();
        checkIncrements();
        checkStreams();
        checkMarksStayPut();
    }

    private void checkStreams() {
        StreamRules.check(
                planned.values(),
                (stage, reason) -> entries.stream()
                        .filter(entry -> entry.name().text().equals(stage.split("\\.", 2)[0]))
                        .findFirst()
                        .ifPresent(entry -> new PlanningContext(
                                        entry, List.of(), List.of(), scope, AdjacentStages.none(scope))
                                .error(entry.type().location(), reason)));
        if (entries.stream().allMatch(entry -> planned.containsKey(entry.name().text()))
                && !StreamRules.hasStream(planned.values())) {
            scope.file()
                    .trigger()
                    .ifPresent(
                            trigger -> scope.problems()
                                    .error(
                                            trigger.location(),
                                            "`trigger` needs a stream: a read-stream, or a read-kafka with a `state`. To repeat any other pipeline, schedule it."));
        }
    }

    /**
     * Warns about sinks that replace their output or its partitions with the rows of an incremental source. Such a source gives only new
     * rows, so the old rows would be lost, or the run would refuse to replace the partition.
     */
    private void checkIncrements() {
        Set<String> partial = Pipeline.fedOnlyByIncrements(planned.values(), source -> true);

        for (PipelineFile.StageEntry entry : entries) {
            PlannedStage stage = planned.get(entry.name().text());
            if (stage == null || !stage.isSink() || !partial.contains(stage.name())) {
                continue;
            }
            if (stage.effect() == Effect.REPLACES && !stage.writesFilesIn(FileSink.Mode.REPLACE_PARTITIONS)) {
                scope.problems()
                        .add(
                                Problems.Severity.WARNING,
                                entry.name().location(),
                                "stage \"" + stage.name()
                                        + "\" replaces its output with an incremental source's new rows, so it keeps only the last run's. To keep them all, use `mode: append`.");
            } else if (stage.effect() == Effect.REPLACES) {
                scope.problems()
                        .add(
                                Problems.Severity.WARNING,
                                entry.name().location(),
                                "stage \"" + stage.name()
                                        + "\" replaces partitions with an incremental source's new rows, so a run fails if it has rows for a partition that an earlier one wrote. Use `mode: append`.");
            }
        }
    }

    private void checkDatasets() {
        Map<String, StageData> written = new HashMap<>();
        for (PlannedStage stage : planned.values()) {
            stage.usage().data().filter(data -> stage.isSink()).ifPresent(data -> {
                StageData other = written.putIfAbsent(data.name(), data);
                if (other != null && !other.location().equals(data.location())) {
                    scope.problems()
                            .error(
                                    data.place(),
                                    "stage \"" + stage.name() + "\" writes the dataset \"" + data.name()
                                            + "\", which another sink writes elsewhere. Give each a `dataset` of its own.");
                }
            });
        }
    }

    private void checkDestinations() throws IOException {
        Map<String, Target> targets = new LinkedHashMap<>();
        for (PipelineFile.StageEntry entry : entries) {
            PlannedStage stage = planned.get(entry.name().text());
            String path = stage == null ? null : stage.pathWritten();
            if (path != null) {
                PlanningContext context =
                        new PlanningContext(entry, List.of(), List.of(), scope, AdjacentStages.none(scope));
                try {
                    Target target = Target.of(path, scope.configuration());
                    new TableFormats(target.system(), "write to").requireOutside(target.path());
                    targets.forEach((name, other) -> {
                        if (target.holds(other.path()) || other.holds(target.path())) {
                            context.error(
                                    context.locate("path"),
                                    "writes to " + target + ", which overlaps " + other + " of stage \"" + name
                                            + "\". Give each a path of its own, or unite their inputs.");
                        }
                    });
                    targets.put(entry.name().text(), target);
                } catch (UserException e) {
                    context.error(context.locate("path"), e.reason());
                }
            }
        }
    }

    private void checkMarksStayPut() {
        for (PipelineFile.StageEntry entry : entries) {
            PlannedStage stage = planned.get(entry.name().text());
            for (Tree.Entry property : entry.properties().entries().values()) {
                if (stage != null
                        && stage.operator() instanceof Streaming
                        && property.value() instanceof Tree.Scalar scalar
                        && Parameters.references(scalar).stream().anyMatch(name -> name.startsWith("run:"))) {
                    scope.problems()
                            .error(
                                    scalar.location(),
                                    "a stream cannot depend on the run's time, or it would start again whenever that changes.");
                }
            }
        }
    }
}
