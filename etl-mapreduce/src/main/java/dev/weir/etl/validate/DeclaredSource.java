package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Connector;
import dev.weir.api.io.Dataset;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Settings;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.values.Suggestions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A source on its own, as the definition of a dataset. Its data need not exist if it declares a {@code schema}. */
public record DeclaredSource(Dataset dataset, Schema schema) {
    private static final String IF_MISSING = "if-missing";

    private record Declared(@Property("Each field's type.") Map<String, Type> schema) {}

    /** Reads a dataset's definition. If the definition is invalid, this reports the problem and returns empty. */
    public static Optional<DeclaredSource> read(
            String name, Tree.Mapping definition, Validator validator, Problems problems) throws IOException {
        Tree type = definition.get("type").orElse(definition);
        List<String> sources = validator.plugins().all().entrySet().stream()
                .filter(each -> each.getValue() instanceof Connector
                        && Plugins.describe(each.getValue()).inputs() == Stage.Inputs.NONE)
                .map(Map.Entry::getKey)
                .toList();
        if (!(type instanceof Tree.Scalar scalar) || !sources.contains(scalar.text())) {
            problems.error(
                    type.location(),
                    "a dataset needs the `type` of a source that reads it." + Suggestions.hint("", sources));
            return Optional.empty();
        }
        PipelineFile.StageEntry entry = new PipelineFile.StageEntry(
                new Name(name, definition.location()),
                new Name(scalar.text(), type.location()),
                List.of(),
                definition.without(List.of("type")));
        return read(requireNonNull(validator.plugins().find(scalar.text())), entry, validator, problems);
    }

    private static <C extends Record> Optional<DeclaredSource> read(
            Plugin<C> plugin, PipelineFile.StageEntry entry, Validator validator, Problems problems)
            throws IOException {
        PlanningContext context = context(entry, validator, problems);
        StagePlanner planner = new StagePlanner(context);
        Optional<C> configuration = planner.bind(plugin);
        if (configuration.isEmpty()) {
            return Optional.empty();
        }
        Dataset dataset = planner.describe(plugin, configuration.get()).orElseThrow();
        Problems ignored = new Problems(problems.text());
        Optional<Declared> declared = new ConfigBinder("", context.parameters(), ignored)
                .bind(Declared.class, entry.properties().only(List.of("schema")));
        // A source with an `if-missing` property is told to accept missing data, so that it still reports whatever else
        // is wrong.
        boolean tolerant = PropertySpec.of(plugin.configuration()).stream()
                .anyMatch(property -> property.name().equals(IF_MISSING));
        Map<String, Tree.Entry> lenient = new LinkedHashMap<>(entry.properties().entries());
        lenient.putAll(
                tolerant
                        ? ((Tree.Mapping) Tree.of(
                                        Map.of(IF_MISSING, "empty"),
                                        entry.name().location()))
                                .entries()
                        : Map.of());
        PipelineFile.StageEntry relaxed = new PipelineFile.StageEntry(
                entry.name(),
                entry.type(),
                List.of(),
                new Tree.Mapping(lenient, entry.name().location()));
        return new StagePlanner(
                        declared.isPresent() ? context(relaxed, validator, tolerant ? problems : ignored) : context)
                .stages(plugin, List.of(), List.of()).stream()
                        .map(stage -> stage.plan().schema())
                        .findFirst()
                        .or(() -> declared.map(given -> Schema.of(given.schema())))
                        .map(schema -> new DeclaredSource(dataset, schema));
    }

    private static PlanningContext context(PipelineFile.StageEntry entry, Validator validator, Problems problems) {
        PipelineFile file = new PipelineFile(
                PipelineFile.Heading.NONE,
                Parameters.none(validator.configuration(), problems),
                Settings.DEFAULTS,
                List.of(entry),
                Optional.empty(),
                List.of());
        ValidationScope scope = new ValidationScope(
                file,
                problems,
                validator.configuration(),
                Validator.Session.NONE,
                validator.plugins(),
                validator.datasets());
        return new PlanningContext(entry, List.of(), List.of(), scope, AdjacentStages.none(scope));
    }
}
