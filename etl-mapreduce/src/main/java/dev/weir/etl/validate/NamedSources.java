package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.StagePlan;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Plans the sources that a stage names and the pipeline file does not spell out: the catalog's datasets and streams, and tables. */
record NamedSources(ValidationScope scope, AdjacentStages neighbours) {
    PlannedStage dataset(String stage, Name dataset) throws IOException {
        SourceDefinition definition = scope.datasets().find(dataset.text());
        // A link may have made a user's dataset point outside that user's folders since it was defined, so it is
        // confined whoever reads it.
        ValidationScope bounded = scope.datasets()
                .folders(dataset.text())
                .map(folders -> scope.confinedTo(new Confinement(folders)))
                .orElse(scope);
        return new NamedSources(bounded, neighbours)
                .plan(stage, dataset, "dataset", definition, data -> data.foundBy(dataset));
    }

    PlannedStage stream(String stage, Name stream, Optional<String> view, Map<String, Object> more) throws IOException {
        SourceDefinition found = scope.datasets().stream(stream.text(), view);
        Map<String, Object> properties = new LinkedHashMap<>(found.properties());
        properties.putAll(more);
        return plan(
                stage,
                stream,
                "stream",
                new SourceDefinition(found.type(), properties),
                data -> data.foundBy(stream).asStream());
    }

    /**
     * A source that a stage adds to its inputs.
     *
     * @param definition empty for a dataset of the catalog
     */
    PlannedStage inputOf(String owner, Name data, Optional<SourceDefinition> definition) throws IOException {
        // No stage of the file can have this name, since it holds a dot.
        String name = owner + "." + data.text();
        Optional<StagePlan> standIn = scope.session().standIn(name);
        if (standIn.isPresent()) {
            return source(name, standIn.get(), Optional.empty());
        }
        return definition.isEmpty()
                ? dataset(name, data)
                : plan(name, data, "table", definition.get(), UnaryOperator.identity());
    }

    /** @param kind what messages call the data */
    PlannedStage plan(
            String stage, Name name, String kind, SourceDefinition definition, UnaryOperator<StageData> naming)
            throws IOException {
        Plugin<?> plugin = scope.plugins().find(definition.type());
        String subject = "cannot read the " + kind + " \"" + name.text() + "\"";
        if (plugin == null) {
            throw new UserException(subject + ": there is no stage type \"" + definition.type() + "\" here.");
        }
        Location location = name.location();
        PipelineFile.StageEntry source = new PipelineFile.StageEntry(
                new Name(stage, location), new Name(definition.type(), location), List.of(), (Tree.Mapping)
                        Tree.of(definition.properties(), location));
        PlanningContext context = new PlanningContext(source, List.of(), List.of(), scope, neighbours);
        Optional<StagePlan> plan;
        try {
            plan = new StagePlanner(context).plan(plugin);
        } catch (UserException e) {
            throw e.isLack()
                    ? UserException.lacking(subject + ": it " + e.reason(), e)
                    : new UserException(subject + ": it " + e.reason(), e);
        }
        return source(
                stage,
                plan.orElseThrow(() -> new UserException(subject + " as it is defined.")),
                context.declared().data.map(naming));
    }

    private static PlannedStage source(String name, StagePlan plan, Optional<StageData> data) {
        return new PlannedStage(
                name, DatasetNames.PROPERTY, List.of(), List.of(), plan, new PlannedStage.Usage(Set.of(), 0, data));
    }
}
