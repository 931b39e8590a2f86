package dev.weir.etl.validate;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.api.io.Connects;
import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Plugin;
import dev.weir.etl.config.ConfigBinder;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/** A named connection, as a pipeline file would hold its properties. Only the administrator writes one. */
public record Connection(ConnectionType<?> type, Tree.Mapping properties) {
    /** The stage property that names a connection. */
    public static final String PROPERTY = "connection";

    /** Returns the connection types that the plugins accept, by name. */
    public static Map<String, ConnectionType<?>> types(Plugins plugins) {
        Map<String, ConnectionType<?>> types = new TreeMap<>();
        for (Plugin<?> plugin : plugins.all().values()) {
            if (plugin instanceof Connects connects) {
                types.put(connects.connectionType().name(), connects.connectionType());
            }
        }
        return types;
    }

    /** Returns the names of the connections that a file's stages use. */
    public static Set<String> namedIn(PipelineFile file) {
        return file.entries().stream()
                .flatMap(entry -> entry.properties().get(PROPERTY).stream()
                        .filter(tree -> tree instanceof Tree.Scalar
                                && !tree.isNull()
                                && file.parametersOf(entry).areSet(tree))
                        .map(tree -> file.parametersOf(entry).shown((Tree.Scalar) tree)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the stage names a connection, and its plugin accepts one. */
    static boolean isUsedBy(PlanningContext stage, Plugin<?> plugin) {
        return plugin instanceof Connects
                && stage.entry()
                        .properties()
                        .get(PROPERTY)
                        .filter(tree -> !tree.isNull())
                        .isPresent();
    }

    /**
     * The properties that a stage's connection adds to its own, with their secrets in place.
     *
     * @throws UserException if there is no such connection
     */
    static Map<String, Tree.Entry> addedTo(PlanningContext stage, Connects plugin) throws IOException {
        if (!(stage.entry().properties().get(PROPERTY).orElseThrow() instanceof Tree.Scalar written)) {
            throw new UserException("needs one name as its connection.");
        }
        Parameters secrets = Parameters.none(
                Confinement.lift(stage.configuration()), stage.scope().problems());
        Tree.Mapping stored = (Tree.Mapping) Tree.of(
                stage.scope()
                        .datasets()
                        .connection(
                                stage.parameters().substitute(written),
                                plugin.connectionType().name()),
                written.location());
        Tree.Mapping wanted = stored.without(
                stage.entry().properties().toValues(Tree.Scalar::text).keySet());
        Map<String, Object> settled = wanted.toValues(scalar -> SourceDefinition.literal(secrets.substitute(scalar)));
        return ((Tree.Mapping) Tree.of(settled, written.location())).entries();
    }

    /** Reports what is wrong with the connection. A secret that this process cannot find is only a warning. */
    public void check(Configuration configuration, Problems problems) {
        Problems own = new Problems(problems.text(), problems.secrets());
        Parameters parameters = Parameters.none(configuration, own);
        new ConfigBinder("the connection", parameters, own).bind(type.properties(), properties);
        PlainSecrets.in(properties, type.properties())
                .filter(scalar -> !parameters.isConfidential(scalar))
                .forEach(scalar -> PlainSecrets.report(scalar, problems));
        properties.entries().values().stream()
                .map(Tree.Entry::value)
                .filter(value -> value instanceof Tree.Scalar scalar && PlainSecrets.isInUrl(scalar))
                .forEach(value -> PlainSecrets.report((Tree.Scalar) value, problems));
        problems.addWithLacksAsWarnings(own);
    }

    /** Connects, and returns a description of the system that answered. */
    public String test(Configuration configuration, Problems problems) {
        return test(type, configuration, problems);
    }

    private <C extends Record> String test(ConnectionType<C> kind, Configuration configuration, Problems problems) {
        return use(kind, kind.test(), configuration, problems);
    }

    /**
     * @throws UserException if the connection has another type, or the work fails. Secrets are hidden in the message
     */
    public <C extends Record> String use(
            ConnectionType<C> kind, ConnectionType.Test<C> work, Configuration configuration, Problems problems) {
        if (!kind.name().equals(type.name())) {
            throw new UserException("needs a connection of type " + kind.name() + ".");
        }
        try {
            C bound = new ConfigBinder("the connection", Parameters.none(configuration, problems), problems)
                    .bind(kind.properties(), properties)
                    .orElseThrow(() -> new UserException(problems.show(Problems.Severity.TYPE)));
            return problems.secrets().hide(work.run(bound, configuration));
        } catch (UserException | IOException e) {
            throw new UserException(problems.secrets().hide(String.valueOf(e.getMessage())), e);
        }
    }
}
