package dev.weir.etl.validate;

import static java.util.Objects.requireNonNull;

import dev.weir.api.io.Connector;
import dev.weir.api.io.Connects;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.text.Tree;
import dev.weir.values.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Names and describes the dataset of a source or a sink. */
final class DatasetNames {
    /** The property that any source or sink takes. */
    static final String PROPERTY = "dataset";

    private static final Pattern ONE_PARAMETER = Pattern.compile("\\$\\{[^{}:]*}");

    private DatasetNames() {}

    /**
     * Returns the name in the stage's {@code dataset} property. It is empty if the property is absent, or is invalid, which is reported.
     */
    static Optional<String> given(PlanningContext context) {
        return context.entry()
                .properties()
                .get(PROPERTY)
                .filter(tree -> !tree.isNull())
                .flatMap(tree -> {
                    String name = tree instanceof Tree.Scalar scalar
                            ? context.parameters().shown(scalar)
                            : "";
                    if (!Names.isValid(name)) {
                        context.error(tree.location(), "needs a name as its dataset: " + Names.RULE + ".");
                        return Optional.empty();
                    }
                    return Optional.of(name);
                });
    }

    /**
     * Derives a dataset's name from its location as it is written, so that a location with a date in it stays one dataset. A location that
     * is a single parameter is replaced by its value, since the parameter's name says nothing about the data and other pipelines may use
     * the same name.
     */
    static String derived(Optional<Dataset> description, PlanningContext context) {
        PipelineFile.StageEntry entry = context.entry();
        String written = description
                                .flatMap(dataset -> entry.properties().get(dataset.namedBy()))
                                .orElse(entry.properties())
                        instanceof Tree.Scalar scalar
                ? ONE_PARAMETER.matcher(scalar.text()).matches()
                        ? context.parameters().shown(scalar)
                        : entry.origin().isEmpty()
                                ? scalar.text()
                                // Each use of an included file has data of its own.
                                : context.parameters()
                                        .shown(new Tree.Scalar(
                                                scalar.text().replace("${run:", "$${run:"), false, scalar.location()))
                : context.scope().file().name() + "." + entry.name().text();
        return Names.fit(written.replaceFirst("^(\\./)+(?=.)", "").replaceFirst("(?<=.)/+$", ""));
    }

    /**
     * Returns a plugin's description of its dataset in the form that the catalog stores. It includes the stage's properties that a reader
     * of the dataset needs, and has references in place of secrets.
     */
    @SuppressWarnings("unchecked") // Hiding keeps a map a map.
    static Dataset forCatalog(Dataset dataset, Connector<?> plugin, Tree.Mapping own, PlanningContext context) {
        Parameters parameters = context.parameters();
        Predicate<String> confidential =
                name -> own.get(name).filter(parameters::isConfidential).isPresent();
        boolean connected = Connection.isUsedBy(context, plugin);
        Secrets secrets = connected || own.entries().keySet().stream().anyMatch(confidential)
                ? context.scope().problems().secrets()
                : new Secrets();
        List<String> scope = PropertySpec.of(plugin.configuration()).stream()
                .filter(property -> plugin.sharesWithReader(property.name())
                        && (!property.annotation().secret()
                                || (own.get(property.name()).orElse(own) instanceof Tree.Scalar
                                        && confidential.test(property.name()))))
                .map(PropertySpec::name)
                .toList();
        return new Dataset(
                dataset.namedBy(),
                secrets.hide(dataset.location()),
                (Map<String, String>) requireNonNull(secrets.hideIn(dataset.details())),
                dataset.reader().map(reader -> {
                    Map<String, Object> properties =
                            new LinkedHashMap<>(own.only(scope).toValues(parameters::settle));
                    reader.properties()
                            .forEach((name, value) -> properties.put(
                                    name, confidential.test(name) ? requireNonNull(secrets.hideIn(value)) : value));
                    if (connected) {
                        // The reader stores the connection's name and not its properties, so that it follows later
                        // changes to the connection.
                        PropertySpec.of(((Connects) plugin).connectionType().properties()).stream()
                                .map(PropertySpec::name)
                                .filter(name -> own.get(name).isEmpty())
                                .forEach(properties::remove);
                        properties.putAll(own.only(List.of(Connection.PROPERTY)).toValues(parameters::settle));
                    }
                    return new SourceDefinition(reader.type(), properties);
                }),
                dataset.addedTo());
    }
}
