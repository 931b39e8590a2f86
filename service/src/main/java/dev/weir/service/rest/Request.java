package dev.weir.service.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.value.JsonValues;
import dev.weir.api.value.Text;
import dev.weir.etl.file.PipelineText;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.AppFiles;
import dev.weir.service.apps.Precondition;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request that has passed the checks and found its route. A method that finds it wrong throws {@link HttpException}.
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
    private static final int MAX_LIMIT = 1000;

    String namespace() {
        return part("namespace");
    }

    EntityId app() {
        return EntityId.app(namespace(), part("app"));
    }

    Precondition precondition() {
        return Precondition.of(headers.apply("If-Match"), headers.apply("If-None-Match"));
    }

    /** Whether the body is the administrator's own. With {@code confined=true} it is held to a user's bounds. */
    boolean isTrusted() {
        return !flag("confined") && caller.administrator();
    }

    /** The body's pipeline. As an edit of the app in the path or in the body, it can use the scripts and models which that carries. */
    PipelineText pipeline(Body given, Service service) throws IOException {
        String app = path.getOrDefault("app", given.text("app"));
        return app.isEmpty() || !isTrusted()
                ? given.pipeline()
                : new AppFiles(service, EntityId.app(namespace(), app)).forTrial(given.pipeline());
    }

    /** The length of a page. */
    int limit() {
        int limit = number("limit", DEFAULT_LIMIT);
        if (limit > MAX_LIMIT) {
            throw new HttpException(400, "A page has at most " + MAX_LIMIT + " entries.");
        }
        return limit;
    }

    /** Where an earlier page ended, or empty. */
    String cursor(String name) {
        if (!parameter(name).matches("[0-9a-f]{0,32}")) {
            throw new HttpException(400, "The parameter " + name + " is the cursor of an entry.");
        }
        return parameter(name);
    }

    /** No body stands for an empty object. */
    Body object() {
        return new Body(body.length == 0 ? Map.of() : json());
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

    /** Empty if it was left out. */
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

    /** The one in {@code scope}, or else both. */
    List<MetadataScope> scopes() {
        return parameter("scope").isEmpty()
                ? List.of(MetadataScope.values())
                : List.of(MetadataScope.parse(parameter("scope")));
    }

    private String text() {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString().replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new HttpException(400, "The body is not UTF-8.");
        }
    }

    private @Nullable Object value() {
        try {
            return JsonValues.parse(Text.of(text()));
        } catch (BadRecordException e) {
            throw new HttpException(400, "The body cannot be read: " + e.reason() + ".");
        }
    }

    Map<?, ?> json() {
        if (value() instanceof Map<?, ?> object) {
            return object;
        }
        throw new HttpException(400, "The body must be a JSON object.");
    }

    Map<String, String> texts() {
        Map<?, ?> object = json();
        if (!object.values().stream().allMatch(Text.class::isInstance)) {
            throw new HttpException(400, "Each value in the body must be a string.");
        }
        return object.entrySet().stream()
                .collect(Collectors.toMap(
                        each -> each.getKey().toString(),
                        each -> each.getValue().toString()));
    }

    Set<String> textList() {
        if (value() instanceof List<?> list && list.stream().allMatch(Text.class::isInstance)) {
            return list.stream().map(Object::toString).collect(Collectors.toSet());
        }
        throw new HttpException(400, "The body must be a JSON list of strings.");
    }

    /** A pipeline or another definition: JSON if it starts with a brace, unless its type says YAML. */
    PipelineText definition() {
        if (body.length > PipelineText.MAX_BYTES) {
            throw new HttpException(413, "The body is larger than the limit of 1 MB.");
        }
        String text = text();
        boolean json = text.stripLeading().startsWith("{")
                && !headers.apply("Content-Type").contains("yaml");
        return new PipelineText(json ? "body.json" : "body.yaml", text);
    }
}
