package dev.weir.service.entities;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.preview.run.Deployment;
import dev.weir.preview.run.PreviewRequest;
import dev.weir.preview.store.PreviewId;
import dev.weir.service.access.Caller;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.environment.SharedPreviewManager;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Shows the first records of a dataset, or the rejects that a run kept, as a preview whose one stage is {@link #STAGE}. */
public record RecordPreviews(
        Catalogs catalogs, RunStore runs, PipelineEnvironment environment, SharedPreviewManager previews) {
    public static final String STAGE = "records";
    private static final int LIMIT = 1000;

    /** @param run empty for the dataset as it is now, or else a run that wrote it, perhaps somewhere else */
    public PreviewId ofDataset(EntityId dataset, String run, Caller caller) throws IOException {
        Catalog catalog = catalogs.get();
        boolean isUsers = catalog.ownership(dataset).isUsers();
        Optional<SourceDefinition> former = run.isEmpty()
                ? Optional.empty()
                : catalog.formerDefinition(
                        dataset, runs.get(dataset.namespace(), run).request().app(), run);
        return start(
                dataset.namespace(),
                caller,
                "The dataset",
                former.orElse(new SourceDefinition(
                        "read-dataset", Map.of("dataset", SourceDefinition.literal(dataset.name())))),
                former.isEmpty() || !isUsers);
    }

    /** Starts a preview of the rejects that a run kept when it failed for having more than its {@code errors.max}. */
    public PreviewId ofKeptRejects(RunRecord run, Caller caller) throws IOException {
        return start(
                run.namespace(),
                caller,
                "The file of rejects",
                run.keptRejects()
                        .orElseThrow(
                                () -> new NoSuchEntityException("The run " + run.id() + " kept no rejects aside.")),
                run.request().trusted());
    }

    /**
     * Starts a preview of a source. A record that cannot be read goes to an error handler, so that the others are still shown.
     *
     * @param trusted whether the definition is the administrator's, or is held to its owner's bounds anyway
     */
    private PreviewId start(String namespace, Caller caller, String subject, SourceDefinition source, boolean trusted)
            throws IOException {
        Map<String, Object> stage = new LinkedHashMap<>(Map.of("name", STAGE, "type", source.type()));
        stage.putAll(source.properties());
        Map<String, Object> pipeline = Map.of("stages", List.of(stage), "errors", Map.of("type", "write-log"));
        PreviewRequest request = new PreviewRequest(
                new PipelineText(
                        "records.json",
                        JsonWriter.toText(JavaValues.fromJava(pipeline)).toString()),
                Map.of(),
                LIMIT,
                Map.of(),
                Optional.of(STAGE),
                Map.of(),
                Map.of(),
                Set.of(),
                false,
                Instant.now().truncatedTo(ChronoUnit.MILLIS));
        Optional<Confinement> bounds = environment.bounds(namespace, trusted && caller.administrator());
        try {
            return previews.get()
                    .start(namespace, caller.name(), previews.get().deploy(namespace, request, bounds), () -> {});
        } catch (Deployment.Failed e) {
            throw new UserException(withoutPipeline(String.valueOf(e.getMessage()), subject), e);
        }
    }

    /** Removes the positions and source lines from the messages. The user did not write the pipeline, so they would mean nothing. */
    private static String withoutPipeline(String problems, String subject) {
        return problems.lines()
                .filter(line -> !line.matches(" +\\d* \\|.*"))
                .map(line -> line.replaceFirst("^records\\.json:\\d+:\\d+: (warning: )?", "")
                        .replaceFirst(
                                "^stage \"" + STAGE + "\" (cannot read the dataset \".*?\": it )?",
                                subject + " cannot be read. Its source "))
                .collect(Collectors.joining("\n"));
    }
}
