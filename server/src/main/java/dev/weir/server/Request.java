package dev.weir.server;

import static java.util.Objects.requireNonNull;

import dev.weir.api.value.Text;
import dev.weir.etl.text.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Precondition;
import dev.weir.service.operations.Page;
import dev.weir.service.operations.RunReference;
import dev.weir.service.operations.Submission;
import dev.weir.service.request.JsonObject;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A request that has passed the checks and found its route. A method that finds the request invalid throws {@link HttpException}.
 *
 * @param path the values of the route's {@code {names}}
 */
record Request(
        Caller caller,
        Map<String, String> path,
        Map<String, Deque<String>> query,
        UnaryOperator<String> headers,
        byte[] body) {
    private static final int DEFAULT_LIMIT = 100;

    String namespace() {
        return part("namespace");
    }

    EntityId app() {
        return EntityId.app(namespace(), part("app"));
    }

    Precondition precondition() {
        return Precondition.of(headers.apply("If-Match"), headers.apply("If-None-Match"));
    }

    /** The pipeline in a body, as an edit of the app in the path or in the body, if there is one. */
    Submission submission(JsonObject given) {
        return new Submission(
                namespace(),
                path.getOrDefault("app", given.text("app")),
                given.pipeline(),
                given.texts("params"),
                flag("confined"));
    }

    /** The run in the path. */
    RunReference run() {
        return new RunReference(
                namespace(), part("run"), path.containsKey("app") ? Optional.of(app()) : Optional.empty());
    }

    /** The instance in the path, or empty if the path is the app's own. */
    String instance() {
        return path.getOrDefault("instance", "");
    }

    /** @param cursor where the page before ended, or empty */
    Page page(String cursor) {
        return new Page(cursor, number("limit", DEFAULT_LIMIT));
    }

    /** Returns the query parameter with the cursor at which an earlier page ended, or the empty string if it is absent. */
    String cursor(String name) {
        if (!parameter(name).matches("[0-9a-f]{0,32}")) {
            throw new HttpException(400, "The parameter " + name + " is the cursor of an entry.");
        }
        return parameter(name);
    }

    /** Returns the body as a JSON object. An empty body counts as an empty object. */
    JsonObject object() {
        return body.length == 0 ? new JsonObject(Map.of()) : JsonObject.parse(body);
    }

    String part(String name) {
        return requireNonNull(path.get(name));
    }

    boolean flag(String name) {
        if (!parameter(name).matches("|true|false")) {
            throw new HttpException(400, "The parameter " + name + " is true or false.");
        }
        return parameter(name).equals("true");
    }

    /** Returns a query parameter, or the empty string if it is absent. */
    String parameter(String name) {
        Deque<String> values = query.get(name);
        if (values != null && values.size() > 1) {
            throw new HttpException(400, "The parameter " + name + " comes twice.");
        }
        return values == null ? "" : values.getFirst();
    }

    int number(String name, int fallback) {
        String text = parameter(name);
        if (!text.matches("|[1-9][0-9]{0,8}")) {
            throw new HttpException(400, "The parameter " + name + " is a whole number, 1 or more.");
        }
        return text.isEmpty() ? fallback : Integer.parseInt(text);
    }

    Optional<Instant> time(String name) {
        try {
            return Optional.of(parameter(name))
                    .filter(text -> !text.isEmpty())
                    .map(text -> Instant.ofEpochMilli(Instant.parse(text).toEpochMilli()));
        } catch (DateTimeParseException | ArithmeticException e) {
            throw new HttpException(400, "The parameter " + name + " is a time such as 2024-06-01T12:00:00Z.");
        }
    }

    /** Returns the metadata scope that the {@code scope} parameter names, or both scopes if it is absent. */
    List<MetadataScope> scopes() {
        return parameter("scope").isEmpty()
                ? List.of(MetadataScope.values())
                : List.of(MetadataScope.parse(parameter("scope")));
    }

    Map<String, String> texts() {
        Map<?, ?> object = JsonObject.parse(body).json();
        if (!object.values().stream().allMatch(Text.class::isInstance)) {
            throw new HttpException(400, "Each value in the body must be a string.");
        }
        return object.entrySet().stream()
                .collect(Collectors.toMap(
                        each -> each.getKey().toString(),
                        each -> each.getValue().toString()));
    }

    Set<String> textList() {
        if (JsonObject.parseValue(body) instanceof List<?> list && list.stream().allMatch(Text.class::isInstance)) {
            return list.stream().map(Object::toString).collect(Collectors.toSet());
        }
        throw new HttpException(400, "The body must be a JSON list of strings.");
    }

    /** Returns the body as a pipeline or another definition. It is JSON if it starts with a brace, unless its content type says YAML. */
    PipelineText definition() {
        if (body.length > PipelineText.MAX_BYTES) {
            throw new HttpException(413, "The body is larger than the limit of 1 MB.");
        }
        String text = JsonObject.decode(body);
        boolean json = text.stripLeading().startsWith("{")
                && !headers.apply("Content-Type").contains("yaml");
        return new PipelineText(json ? "body.json" : "body.yaml", text);
    }
}
