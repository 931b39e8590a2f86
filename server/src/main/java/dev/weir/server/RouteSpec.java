package dev.weir.server;

import dev.weir.service.access.RequiredAccess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Describes one operation of the REST API. Requests are matched by it, and the OpenAPI document is made from it. The schemas and the
 * parameters that it names are defined in {@code components.json}.
 */
final class RouteSpec {
    private static final String IN_NAMESPACE = "/v3/namespaces/{namespace}/";

    final String method;

    /** A path, some of whose parts are {@code {names}}. */
    final String template;

    final String summary;
    final List<String> parameters = new ArrayList<>();
    RequiredAccess access;
    String body = "";
    String answer = "Object";
    int maxBodyBytes = 8 << 20;
    boolean isIdempotent;

    /** @param path the route's path, which is relative to a namespace unless it starts with a slash */
    private RouteSpec(String method, String path, String summary) {
        this.method = method;
        this.template = path.startsWith("/") ? path : IN_NAMESPACE + path;
        this.summary = summary;
        this.access = !isInNamespace()
                ? RequiredAccess.ADMINISTRATOR
                : method.equals("GET") ? RequiredAccess.READ : RequiredAccess.WRITE;
    }

    static RouteSpec get(String path, String summary) {
        return new RouteSpec("GET", path, summary);
    }

    static RouteSpec put(String path, String summary) {
        return new RouteSpec("PUT", path, summary);
    }

    static RouteSpec post(String path, String summary) {
        return new RouteSpec("POST", path, summary);
    }

    static RouteSpec delete(String path, String summary) {
        return new RouteSpec("DELETE", path, summary);
    }

    /**
     * What a caller needs before the request is even read. The operation checks for itself too. By default, a route under a namespace needs
     * the privilege to read or to write, and any other needs the administrator.
     */
    RouteSpec needs(RequiredAccess needed) {
        access = needed;
        return this;
    }

    /** Names the query parameters and the headers that the route takes. */
    RouteSpec parameters(String... names) {
        parameters.addAll(List.of(names));
        return this;
    }

    /** @param schema the name of the body's schema, with {@code []} after it for a list */
    RouteSpec body(String schema) {
        body = schema;
        return this;
    }

    /** @param schema the name of the answer's schema, with {@code []} after it for a list */
    RouteSpec answer(String schema) {
        answer = schema;
        return this;
    }

    RouteSpec maxBodyBytes(int bytes) {
        maxBodyBytes = bytes;
        return this;
    }

    /** Makes the server carry out a request only once for each {@code Idempotency-Key}. */
    RouteSpec idempotent() {
        isIdempotent = true;
        return parameters(IdempotencyKeys.HEADER);
    }

    Endpoint to(Endpoint.Handler handler) {
        return new Endpoint(this, handler);
    }

    boolean isInNamespace() {
        return template.startsWith(IN_NAMESPACE);
    }

    /** Returns whether the route changes anything. Reads, checks and previews do not. */
    boolean isChange() {
        return !method.equals("GET") && access != RequiredAccess.READ_AND_EXECUTE;
    }

    /** The values of the template's names, if a path's decoded parts fit it. */
    Optional<Map<String, String>> match(List<String> given) {
        String[] wanted = template.split("/");
        if (wanted.length != given.size()) {
            return Optional.empty();
        }
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].startsWith("{")
                    && !given.get(i).isEmpty()
                    && given.get(i).indexOf(0) < 0) {
                values.put(wanted[i].substring(1, wanted[i].length() - 1), given.get(i));
            } else if (!wanted[i].equals(given.get(i))) {
                return Optional.empty();
            }
        }
        return Optional.of(values);
    }
}
