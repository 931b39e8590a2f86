package dev.weir.service.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.graph.StreamRules;
import dev.weir.etl.jar.PluginJar;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.state.KeptState;
import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.AppDescription;
import dev.weir.metadata.description.DataSchema;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.FieldId;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.EntityType;
import dev.weir.metadata.entity.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a planned pipeline for the catalog. */
public final class AppDescriptions {
    private static final String LIST = ", ";

    /** The stage type of a source that another stage has added to its own inputs. No plugin has this type. */
    private static final String DATASET = "dataset";

    private AppDescriptions() {}

    public static AppDescription of(EntityId app, Pipeline pipeline, Plan plan, Plugins plugins) {
        Map<EntityId, Metadata> programs = new LinkedHashMap<>();
        boolean streams = StreamRules.hasStream(pipeline.stages());
        programs.put(
                app.workflow(),
                program(
                        app,
                        streams,
                        "workflow",
                        pipeline.stages().stream()
                                .filter(stage -> !KeptState.isOwn(stage))
                                .map(PlannedStage::name)));
        for (JobPlan job : plan.jobs()) {
            programs.put(
                    app.program(EntityId.MAPREDUCE, "phase-" + job.number()),
                    program(
                            app,
                            streams,
                            EntityId.MAPREDUCE,
                            job.steps().stream()
                                    .map(step -> plan.steps().get(step).name())
                                    .distinct()));
        }
        return describe(
                app,
                pipeline.heading(),
                pipeline.stages().stream()
                        .filter(stage -> !KeptState.isOwn(stage))
                        .map(PlannedStage::type),
                programs,
                data(app.namespace(), pipeline),
                plugins);
    }

    /** Describes a pipeline that cannot be planned yet, from its file alone. The description lists no datasets. */
    public static AppDescription outline(EntityId app, PipelineFile file, Plugins plugins) {
        return describe(
                app,
                file.heading(),
                file.stages().stream().map(entry -> entry.type().text()),
                Map.of(
                        app.workflow(),
                        program(
                                app,
                                file.trigger().isPresent(),
                                "workflow",
                                file.stages().stream().map(entry -> entry.name().text()))),
                List.of(),
                plugins);
    }

    private static AppDescription describe(
            EntityId app,
            PipelineFile.Heading heading,
            Stream<String> stageTypes,
            Map<EntityId, Metadata> programs,
            List<DataUse> data,
            Plugins plugins) {
        Set<String> types = stageTypes
                .filter(type -> !type.equals(DATASET) && plugins.find(type) != null)
                .collect(Collectors.toCollection(TreeSet::new));
        Map<EntityId, Metadata> artifacts = artifacts(app.namespace(), types, plugins);
        Map<String, String> properties = new HashMap<>(Map.of(
                "stage-types", String.join(LIST, types),
                "programs", programs.keySet().stream().map(EntityId::name).collect(Collectors.joining(LIST)),
                "artifacts",
                        artifacts.keySet().stream()
                                .map(artifact -> String.join(" ", artifact.parts()))
                                .collect(Collectors.joining(LIST))));
        if (!heading.description().isEmpty()) {
            properties.put("description", heading.description().strip());
        }
        return new AppDescription(app, new Metadata(properties, Set.copyOf(heading.tags())), programs, artifacts, data);
    }

    private static Metadata program(EntityId app, boolean streams, String type, Stream<String> stages) {
        return new Metadata(
                Map.of(
                        "type",
                        type,
                        "mode",
                        streams ? "streaming" : "batch",
                        "app",
                        app.name(),
                        "stages",
                        stages.collect(Collectors.joining(LIST))),
                Set.of());
    }

    /** Returns the jars that provide the given stage types. Each jar's metadata lists all of its stage types. */
    private static Map<EntityId, Metadata> artifacts(String namespace, Set<String> types, Plugins plugins) {
        Map<EntityId, Metadata> artifacts = new LinkedHashMap<>();
        for (String type : types) {
            PluginJar.Artifact artifact = plugins.artifactOf(type);
            artifacts.computeIfAbsent(
                    entityOf(namespace, artifact), entity -> ofArtifact(artifact, plugins.typesBeside(type)));
        }
        return artifacts;
    }

    public static EntityId entityOf(String namespace, PluginJar.Artifact artifact) {
        return new EntityId(namespace, EntityType.ARTIFACT, List.of(artifact.name(), artifact.version()));
    }

    static EntityId entityOf(String namespace, StageData data) {
        return new EntityId(namespace, data.isStream() ? EntityType.STREAM : EntityType.DATASET, List.of(data.name()));
    }

    public static Metadata ofArtifact(PluginJar.Artifact artifact, List<String> types) {
        return new Metadata(Map.of("version", artifact.version(), "plugins", String.join(LIST, types)), Set.of());
    }

    private static List<DataUse> data(String namespace, Pipeline pipeline) {
        FieldTrace trace = new FieldTrace(pipeline);
        Map<String, EntityId> entities = new HashMap<>();
        List<DataUse> uses = new ArrayList<>();
        for (PlannedStage stage : pipeline.stages()) {
            stage.usage().data().ifPresent(data -> {
                EntityId entity = entityOf(namespace, data);
                entities.put(stage.name(), entity);
                Map<String, Set<FieldId>> origins = new LinkedHashMap<>();
                // A replay runs only part of the pipeline, and so leaves the fields' lineage as it was.
                if (stage.isSink() && pipeline.configuration().get(Parameters.REPLAY) == null) {
                    trace.written(stage)
                            .forEach((field, from) -> origins.put(
                                    field,
                                    from.stream()
                                            .map(origin -> new FieldId(
                                                    requireNonNull(entities.get(origin.stage())), origin.field()))
                                            .collect(Collectors.toCollection(LinkedHashSet::new))));
                }
                uses.add(new DataUse(
                        stage.name(),
                        entity,
                        stage.isSink() ? Access.WRITE : Access.READ,
                        DataSchema.of(stage.dataSchema()),
                        data.description(),
                        stage.isSource() ? trace.used(stage) : Set.of(),
                        origins));
            });
        }
        return uses;
    }
}
