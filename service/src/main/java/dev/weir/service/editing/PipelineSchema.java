package dev.weir.service.editing;

import dev.weir.api.io.Connects;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.Settings;
import dev.weir.etl.file.Trigger;
import dev.weir.etl.plugins.Plugins;
import dev.weir.metadata.entity.Document;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The JSON Schema of a pipeline file, for editors. Any single value may be a parameter, so it checks keys and shapes, and only suggests values. */
public final class PipelineSchema {
    private static final Map<String, Object> SINGLE = Map.of("type", List.of("string", "number", "boolean", "null"));

    private PipelineSchema() {}

    public static Map<String, Object> of(Plugins plugins) {
        Map<String, Object> top = new LinkedHashMap<>();
        top.put("name", SINGLE);
        top.put("description", SINGLE);
        top.put("tags", listOf(SINGLE));
        top.put("params", mapOf(SINGLE));
        top.put("settings", object(properties(Settings.class)).members());
        top.put("errors", Map.of("$ref", "#/definitions/stage"));
        top.put("stages", Map.of("type", "array", "minItems", 1, "items", Map.of("$ref", "#/definitions/stage")));
        top.put("after", listOf(Map.of("$ref", "#/definitions/stage")));
        top.put("trigger", object(properties(Trigger.Written.class)).members());
        top.put("notify", listOf(Map.of("type", "object")));
        Document stage = new Document()
                .with("type", "object")
                .with("required", List.of("type"))
                .with(
                        "properties",
                        Map.of("type", Map.of("enum", List.copyOf(plugins.all().keySet()))))
                .with(
                        "allOf",
                        plugins.all().values().stream()
                                .map(PipelineSchema::stage)
                                .toList());
        return object(top)
                .with("$schema", "http://json-schema.org/draft-07/schema#")
                .with("title", "A Weir pipeline")
                .with("patternProperties", Map.of("^x-", Map.of()))
                .with("required", List.of("stages"))
                .with("definitions", Map.of("stage", stage.members()))
                .members();
    }

    private static Map<String, Object> stage(Plugin<?> plugin) {
        Stage stage = Plugins.describe(plugin);
        Map<String, Object> properties = new LinkedHashMap<>(properties(plugin.configuration()));
        properties.put("type", Map.of("description", stage.doc()));
        properties.put("from", listOf(SINGLE));
        properties.put("<<", Map.of());
        Stream.of("name", "dataset", "max").forEach(key -> properties.putIfAbsent(key, SINGLE));
        Set<String> given = new HashSet<>();
        if (plugin instanceof Connects connects) {
            properties.put("connection", SINGLE);
            PropertySpec.of(connects.connectionType().properties()).forEach(property -> given.add(property.name()));
        }
        List<String> required = PropertySpec.of(plugin.configuration()).stream()
                .filter(property -> property.isRequired() && !given.contains(property.name()))
                .map(PropertySpec::name)
                .toList();
        return new Document()
                .with(
                        "if",
                        new Document()
                                .with("properties", Map.of("type", Map.of("const", stage.type())))
                                .with("required", List.of("type"))
                                .members())
                .with("then", object(properties).with("required", required).members())
                .members();
    }

    private static Map<String, Object> properties(Class<? extends Record> configuration) {
        Map<String, Object> all = new LinkedHashMap<>();
        for (PropertySpec property : PropertySpec.of(configuration)) {
            Map<String, Object> value = property.choices().isEmpty()
                    ? property.kind().equals("retries")
                            ? object(properties(Settings.Retries.class)).members()
                            : SINGLE
                    : Map.of("anyOf", List.of(Map.of("enum", property.choices()), SINGLE));
            List<Map<String, Object>> forms = switch (property.shape()) {
                case "list" -> List.of(listOf(value));
                case "map" ->
                    property.annotation().mayBeList() ? List.of(mapOf(value), listOf(value)) : List.of(mapOf(value));
                default -> List.of(value);
            };
            all.put(
                    property.name(),
                    new Document()
                            .with("description", property.annotation().value())
                            .with("anyOf", forms)
                            .members());
        }
        return all;
    }

    private static Document object(Map<String, Object> properties) {
        return new Document()
                .with("type", "object")
                .with("properties", properties)
                .with("additionalProperties", false);
    }

    /** Returns the schema of a list, which also accepts a single value in place of a list of one. */
    private static Map<String, Object> listOf(Map<String, Object> value) {
        return Map.of(
                "anyOf",
                List.of(
                        new Document()
                                .with("type", "array")
                                .with("items", value)
                                .members(),
                        value));
    }

    private static Map<String, Object> mapOf(Map<String, Object> value) {
        return new Document()
                .with("type", List.of("object", "null"))
                .with("additionalProperties", value)
                .members();
    }
}
