package dev.weir.server;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.value.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the API's OpenAPI document from its routes. */
final class OpenApi {
    private static final Pattern NAME_IN_PATH = Pattern.compile("\\{(\\w+)}");

    /** The media types of the schemas that are not JSON. */
    private static final Map<String, String> MEDIA_TYPES =
            Map.of("PlainText", "text/plain", "Bytes", "application/octet-stream");

    private final ObjectNode document = JsonNodeFactory.instance.objectNode();
    private final JsonNode components;

    OpenApi(List<RouteSpec> routes) throws IOException {
        try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream("components.json"))) {
            components = new ObjectMapper().readTree(in);
        }
        document.put("openapi", "3.1.0").putObject("info").put("title", "Weir").put("version", "3");
        document.putArray("security").addObject().putArray("token");
        routes.forEach(this::describe);
        document.set("components", components);
    }

    Reply toReply() {
        return new Reply(200, Text.of(document.toPrettyString()));
    }

    private void describe(RouteSpec route) {
        ObjectNode operation = document.withObjectProperty("paths")
                .withObjectProperty(route.template)
                .putObject(route.method.toLowerCase(Locale.ROOT))
                .put("summary", route.summary);
        if (route.template.equals(Server.HEALTH)) {
            operation.putArray("security");
        }
        NAME_IN_PATH
                .matcher(route.template)
                .results()
                .forEach(name -> operation
                        .withArrayProperty("parameters")
                        .addObject()
                        .put("name", name.group(1))
                        .put("in", "path")
                        .put("required", true)
                        .putObject("schema")
                        .put("type", "string"));
        route.parameters.forEach(
                name -> refer(operation.withArrayProperty("parameters").addObject(), "parameters", name));
        if (!route.body.isEmpty()) {
            addContent(operation.putObject("requestBody"), route.body);
        }
        ObjectNode responses = operation.putObject("responses");
        addContent(responses.putObject("200").put("description", "OK"), route.answer);
        Stream.of("401", "403").forEach(status -> refer(responses.putObject(status), "responses", status));
        refer(responses.putObject("default"), "responses", "error");
    }

    private void addContent(ObjectNode message, String name) {
        ObjectNode schema = message.putObject("content")
                .putObject(MEDIA_TYPES.getOrDefault(name, "application/json"))
                .putObject("schema");
        refer(
                name.endsWith("[]") ? schema.put("type", "array").putObject("items") : schema,
                "schemas",
                name.replace("[]", ""));
    }

    private void refer(ObjectNode from, String kind, String name) {
        if (!components.path(kind).has(name)) {
            throw new IllegalStateException("components.json lacks " + kind + "/" + name);
        }
        from.put("$ref", "#/components/" + kind + "/" + name);
    }
}
