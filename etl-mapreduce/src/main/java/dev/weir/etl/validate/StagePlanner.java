package dev.weir.etl.validate;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.Marked;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.schema.Schema;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.OperatorHolder;
import dev.weir.etl.graph.OperatorRole;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.jar.LinkageErrors;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans one stage: it binds the stage's properties, calls its plugin, and checks what the plugin returns. */
final class StagePlanner {
    private final PlanningContext context;
    private final PipelineFile.StageEntry entry;
    private final ValidationScope scope;
    private final Declarations declared;

    StagePlanner(PlanningContext context) {
        this.context = context;
        this.entry = context.entry();
        this.scope = context.scope();
        this.declared = context.declared();
    }

    /**
     * Plans the stage. Returns the sources that it added to its inputs, followed by the stage itself. The list is empty if the
     * configuration is invalid or the plugin failed.
     */
    List<PlannedStage> stages(Plugin<?> plugin, List<Port> ports, List<Schema> schemas) {
        if (!context.parameters().areSet(entry.properties())) {
            return List.of();
        }
        try {
            return plan(plugin)
                    .map(plan -> Stream.concat(
                                    declared.added.stream(),
                                    Stream.of(new PlannedStage(
                                            entry.name().text(),
                                            entry.type().text(),
                                            Stream.concat(
                                                            ports.stream(),
                                                            declared.added.stream()
                                                                    .map(added ->
                                                                            new Port(added.name(), StagePlan.MAIN)))
                                                    .toList(),
                                            context.withAdded(schemas),
                                            plan,
                                            new PlannedStage.Usage(
                                                    declared.named,
                                                    declared.added.size(),
                                                    declared.data,
                                                    declared.runValues,
                                                    declared.references))))
                            .toList())
                    .orElse(List.of());
        } catch (UserException e) {
            scope.problems()
                    .add(
                            context.locate(Stream.of(Connection.PROPERTY, "path", "url", DatasetNames.PROPERTY)
                                    .filter(key -> entry.properties().get(key).isPresent())
                                    .findFirst()
                                    .orElse("")),
                            context.subject() + " " + e.reason(),
                            e);
        } catch (BadRecordException e) {
            context.error(entry.name().location(), "has a bad value: " + e.reason() + ".");
        } catch (LinkageError e) {
            context.error(
                    entry.type().location(), "has a plugin that cannot run: " + e + "." + LinkageErrors.advice(e));
        } catch (IOException e) {
            scope.problems()
                    .lack(
                            context.locate("path"),
                            context.subject() + " cannot read its input: "
                                    + String.valueOf(e.getMessage())
                                            .lines()
                                            .findFirst()
                                            .orElse(""));
        }
        return List.of();
    }

    <C extends Record> Optional<StagePlan> plan(Plugin<C> plugin) throws IOException {
        Optional<C> configuration = bind(plugin);
        Optional<String> name = takesDataset(plugin) ? Optional.empty() : DatasetNames.given(context);
        if (configuration.isEmpty()) {
            return Optional.empty();
        }
        Optional<Dataset> description = describe(plugin, configuration.get());
        StagePlan plan = DeclaredFields.mark(plugin.plan(configuration.get(), context), entry.properties());
        requireOneRoleEach(plan);
        if (plan.operator() instanceof Marked marked && Objects.isNull(marked.markBefore())) {
            throw new UserException(
                    "has a plugin whose markBefore gives null. Where there is no mark yet, it must give the empty text.");
        }
        Optional<Confinement> confinement = Confinement.of(context.configuration());
        if (confinement.isPresent()) {
            new ConfinementCheck(confinement.get(), context.configuration()).requireFiles(OperatorHolder.of(plan));
        }

        if (OperatorRole.of(plan.operator()).hasDataset() && declared.data.isEmpty()) {
            declared.data = Optional.of(new StageData(
                    name.orElseGet(() -> DatasetNames.derived(description, context)),
                    name.isPresent(),
                    description,
                    description.map(Dataset::location).orElse(""),
                    context.locate(
                            name.isPresent()
                                    ? DatasetNames.PROPERTY
                                    : description.map(Dataset::namedBy).orElse("")),
                    false,
                    declared.address));
        } else if (name.isPresent()) {
            context.error(
                    context.locate(DatasetNames.PROPERTY),
                    "has no property \"dataset\": only a source or a sink has one.");
        }
        return Optional.of(plan);
    }

    /** Checks the plan's operator and those of its steps. {@link OperatorRole#of} refuses one that has several roles. */
    private static void requireOneRoleEach(StagePlan plan) {
        OperatorHolder holder = OperatorHolder.of(plan);
        for (Steps.Part part : holder.hasSteps() ? holder.asSteps().parts() : List.<Steps.Part>of()) {
            requireOneRoleEach(part.plan());
            for (Steps.Feed feed : part.inputs()) {
                if (feed instanceof Steps.OwnSource source) {
                    requireOneRoleEach(source.plan());
                }
            }
        }
    }

    private static boolean takesDataset(Plugin<?> plugin) {
        return PropertySpec.of(plugin.configuration()).stream()
                .anyMatch(property -> property.name().equals(DatasetNames.PROPERTY));
    }

    private Tree.Mapping ownProperties(Plugin<?> plugin) {
        return entry.properties().without(takesDataset(plugin) ? List.of() : List.of(DatasetNames.PROPERTY));
    }

    <C extends Record> Optional<C> bind(Plugin<C> plugin) throws IOException {
        ConfinementCheck.requireConnection(context, plugin);
        long before = scope.problems().count(Problems.Severity.ERROR);
        Map<String, Tree.Entry> connection =
                Connection.isUsedBy(context, plugin) ? Connection.addedTo(context, (Connects) plugin) : Map.of();
        return scope.problems().count(Problems.Severity.ERROR) > before
                ? Optional.empty()
                : context.binder()
                        .bind(
                                plugin.configuration(),
                                ownProperties(plugin)
                                        .without(plugin instanceof Connects ? List.of(Connection.PROPERTY) : List.of()),
                                connection);
    }

    <C extends Record> Optional<Dataset> describe(Plugin<C> plugin, C configuration) throws IOException {
        if (!(plugin instanceof Connector<C> connector)) {
            return Optional.empty();
        }
        Dataset dataset = connector.dataset(configuration, context);
        declared.address = dataset.location();
        return Optional.of(DatasetNames.forCatalog(dataset, connector, ownProperties(plugin), context));
    }
}
