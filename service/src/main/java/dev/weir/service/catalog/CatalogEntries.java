package dev.weir.service.catalog;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.task.StageCounts;
import dev.weir.metadata.description.Access;
import dev.weir.metadata.description.Actor;
import dev.weir.metadata.description.AppDescription;
import dev.weir.metadata.description.DataUse;
import dev.weir.metadata.description.RunEntry;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.openlineage.OpenLineageTarget;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports one attempt of a run, or all the batches of a stream, to the catalog and, if it is configured, to OpenLineage. Once the run has
 * begun, a failure of either cannot fail the run.
 */
public final class CatalogEntries {
    /** A URL or a local file for OpenLineage's events. */
    public static final String OPENLINEAGE = "weir.openlineage";

    private static final Logger LOG = LoggerFactory.getLogger(CatalogEntries.class);

    private final String id;
    private final Instant started = Instant.now();
    private final EntityId app;
    private final Actor actor;
    private final Catalogs catalogs;
    private final Plugins plugins;
    private final Consumer<String> notes;
    private @Nullable Pipeline pipeline;
    private @Nullable AppDescription description;

    public CatalogEntries(
            String id, EntityId app, Actor actor, Catalogs catalogs, Plugins plugins, Consumer<String> notes) {
        this.id = id;
        this.app = app;
        this.actor = actor;
        this.catalogs = catalogs;
        this.plugins = plugins;
        this.notes = notes;
    }

    /**
     * Takes note of the planned pipeline. See {@link dev.weir.etl.run.RunListener#planned}.
     *
     * @throws UserException if a sink names a dataset that the run may not move
     */
    public void planned(Pipeline planned, Plan plan) {
        AppDescription described = AppDescriptions.of(app, planned, plan, plugins);
        if (!actor.mayChangeAny()) {
            requireOwnDatasets(planned, described);
        }
        boolean first = pipeline == null;
        pipeline = planned;
        description = described;
        if (first) {
            announce(OpenLineageTarget.State.START, Map.of(), "");
        }
    }

    /**
     * Refuses the run if a sink explicitly names a dataset that the actor may not move. A dataset name that is derived from a path is not
     * the user's choice, so such a run goes ahead and the catalog ignores the move.
     */
    private void requireOwnDatasets(Pipeline planned, AppDescription described) {
        Set<String> naming = planned.stages().stream()
                .filter(stage ->
                        stage.usage().data().filter(StageData::isNameGiven).isPresent())
                .map(PlannedStage::name)
                .collect(Collectors.toSet());
        try {
            for (DataUse use : described.data()) {
                if (use.access() == Access.WRITE && naming.contains(use.stage())) {
                    catalogs.requireMayWrite(use, actor, app.name());
                }
            }
        } catch (IOException e) {
            throw new UserException("Cannot tell who owns the datasets that the run would write. " + e.getMessage(), e);
        }
    }

    /** Records in the catalog that outputs have been published, with the counts so far. */
    public void enter(Map<String, StageCounts> counts) {
        catalogs.enter(entry(counts), notes);
    }

    /** Records an earlier run or batch in the catalog, with the present time as its end. */
    public void enterLate(RunEntry other) {
        catalogs.enter(
                new RunEntry(
                        other.id(),
                        other.started(),
                        Instant.now(),
                        other.logicalTime(),
                        other.actor(),
                        other.app(),
                        other.counts()),
                notes);
    }

    public void ended(RunReport report) {
        if (pipeline == null) {
            return;
        } else if (report.published()) {
            enter(report.stages());
        }
        announce(
                switch (report.status()) {
                    case SUCCEEDED -> OpenLineageTarget.State.COMPLETE;
                    case FAILED -> OpenLineageTarget.State.FAIL;
                    case KILLED -> OpenLineageTarget.State.ABORT;
                },
                report.stages(),
                // The reason may quote a record, which is not for another system to see.
                report.failure().isEmpty() ? "" : "See the log of the run " + id + ".");
    }

    /** Returns the entry that the catalog would get if the run were published now. */
    public RunEntry entry(Map<String, StageCounts> stages) {
        Map<String, Long> counts = new HashMap<>();
        stages.forEach((stage, counted) -> counts.put(stage, counted.out()));
        // A stream's entry has the logical time of its last batch.
        String logicalTime = requireNonNull(pipeline).configuration().get(Parameters.TIME);
        return new RunEntry(
                id, started, Instant.now(), logicalTime, actor, measured(requireNonNull(description), stages), counts);
    }

    /** Adds each stage's measures to the details of its dataset. */
    private static AppDescription measured(AppDescription app, Map<String, StageCounts> stages) {
        List<DataUse> data = app.data().stream()
                .map(use -> use.withDetails(
                        stages.getOrDefault(use.stage(), new StageCounts()).measures()))
                .toList();
        return new AppDescription(app.id(), app.metadata(), app.programs(), app.artifacts(), data);
    }

    private void announce(OpenLineageTarget.State state, Map<String, StageCounts> counts, String failure) {
        String address = requireNonNull(pipeline).configuration().getTrimmed(OPENLINEAGE, "");
        try {
            if (!address.isEmpty()) {
                new OpenLineageTarget(address, Objects.toString(System.getenv("OPENLINEAGE_API_KEY"), ""))
                        .send(state, entry(counts), locations(), failure);
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot send an OpenLineage event", e);
            notes.accept("Could not send OpenLineage's " + state + " event: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    private Map<EntityId, String> locations() {
        Map<EntityId, String> locations = new HashMap<>();
        requireNonNull(pipeline)
                .stages()
                .forEach(stage -> stage.usage()
                        .data()
                        .ifPresent(data ->
                                locations.put(AppDescriptions.entityOf(app.namespace(), data), data.location())));
        return locations;
    }
}
