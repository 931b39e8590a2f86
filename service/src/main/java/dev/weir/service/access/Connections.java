package dev.weir.service.access;

import dev.weir.api.UserException;
import dev.weir.api.io.ConnectionType;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.etl.validate.Connection;
import dev.weir.etl.validate.NamespaceValidators;
import dev.weir.etl.validate.Validator;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.store.Rows;
import dev.weir.values.Names;
import dev.weir.values.Suggestions;
import dev.weir.values.convert.JavaValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** The named connections, through which the administrator lets a namespace's pipelines reach other systems. */
public record Connections(Rows rows, NamespaceValidators surroundings) {
    private static final String CONNECTION = "connection";
    private static final String TYPE = "type";

    private static List<String> key(String namespace, String name) {
        return List.of(CONNECTION, namespace, name);
    }

    /** @return the warnings */
    public List<String> put(String namespace, String name, PipelineText definition) throws IOException {
        if (!Names.isValid(name)) {
            throw new UserException("A connection's name is " + Names.RULE + ".");
        }
        Problems problems = new Problems(definition);
        Validator around = surroundings.of(namespace);
        Optional<Connection> connection =
                PipelineFile.readMapping("a connection", problems).flatMap(block -> read(block, around, problems));
        connection.ifPresent(each -> each.check(around.configuration(), problems));
        problems.requireNoErrors();
        rows.put(List.of(new Rows.Row(
                key(namespace, name),
                new Document()
                        .with(TYPE, connection.orElseThrow().type().name())
                        .with("properties", connection.get().properties().toValues(Tree.Scalar::text)))));
        return problems.warnings();
    }

    /** Reads a connection's definition. The {@code type} may be left out if the properties fit only one connection type. */
    private Optional<Connection> read(Tree.Mapping block, Validator around, Problems problems) {
        Map<String, ConnectionType<?>> types = Connection.types(around.plugins());
        List<ConnectionType<?>> fitting = types.values().stream()
                .filter(type -> block.get(TYPE).orElse(block) instanceof Tree.Scalar given
                        ? given.text().equals(type.name())
                        : block.get(PropertySpec.of(type.properties()).get(0).name())
                                .isPresent())
                .toList();
        if (fitting.size() != 1) {
            problems.error(
                    block.get(TYPE).orElse(block).location(),
                    "a connection needs a `type`." + Suggestions.hint("", types.keySet()));
            return Optional.empty();
        }
        return Optional.of(new Connection(fitting.get(0), block.without(List.of(TYPE))));
    }

    /** Returns a connection's type and properties in one map. */
    public Map<String, Object> get(String namespace, String name) throws IOException {
        return definition(rows.get(key(namespace, name))
                .orElseThrow(() -> new NoSuchEntityException("There is no connection \"" + name + "\".")));
    }

    private static Map<String, Object> definition(Document row) {
        Map<String, Object> definition = new LinkedHashMap<>(Map.of(TYPE, row.text(TYPE)));
        definition.putAll(row.get("properties"));
        return definition;
    }

    /** Returns the type of each connection in the namespace, by connection name. */
    public Map<String, String> all(String namespace) throws IOException {
        Map<String, String> types = new LinkedHashMap<>();
        rows.scan(List.of(CONNECTION, namespace))
                .forEach(row -> types.put(row.key().get(2), row.value().text(TYPE)));
        return types;
    }

    public void delete(String namespace, String name) throws IOException {
        get(namespace, name);
        rows.delete(List.of(key(namespace, name)));
    }

    /** Tests a stored connection. See {@link Connection#test}. */
    public String test(String namespace, String name) throws IOException {
        return with(namespace, name, Connection::test);
    }

    /** Does some work with a stored connection. See {@link Connection#use}. */
    public <C extends Record> void use(
            String namespace, String name, ConnectionType<C> type, ConnectionType.Test<C> work) throws IOException {
        with(
                namespace,
                name,
                (connection, configuration, problems) -> connection.use(type, work, configuration, problems));
    }

    private interface Work {
        String with(Connection connection, Configuration configuration, Problems problems);
    }

    private String with(String namespace, String name, Work work) throws IOException {
        Problems problems = new Problems(new PipelineText(
                name + ".json",
                JavaValues.toJsonNode(JavaValues.fromJava(get(namespace, name))).toPrettyString()));
        Validator around = surroundings.of(namespace);
        Optional<Connection> connection =
                PipelineFile.readMapping("a connection", problems).flatMap(block -> read(block, around, problems));
        problems.requireNoErrors();
        return Identity.of(around.configuration())
                .run(() -> work.with(connection.orElseThrow(), around.configuration(), problems));
    }

    /** Returns the properties of the connection that a stage names. See {@link dev.weir.etl.validate.Datasets#connection}. */
    public Map<String, Object> forStage(String namespace, String name, String type) throws IOException {
        Optional<Document> row = rows.get(key(namespace, name));
        if (row.isEmpty()) {
            throw UserException.lacking("names the connection \"" + name + "\", which the namespace lacks."
                    + Suggestions.hint(name, all(namespace).keySet()));
        } else if (!row.get().text(TYPE).equals(type)) {
            throw new UserException("needs a connection of type " + type + ", and \"" + name + "\" is of type "
                    + row.get().text(TYPE) + ".");
        }
        return row.get().get("properties");
    }

    /** Returns the names of the connections that a pipeline uses and that the namespace does not have. */
    public List<String> missing(String namespace, PipelineFile file) throws IOException {
        List<String> missing = new ArrayList<>();
        for (String name : Connection.namedIn(file)) {
            if (rows.get(key(namespace, name)).isEmpty()) {
                missing.add(name);
            }
        }
        return missing;
    }
}
