package dev.weir.service.rest;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.Document;
import dev.weir.service.access.Connections;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The routes of named connections. */
record ConnectionRoutes(Connections connections) {
    private static final String ONE = "connections/{connection}";

    List<Endpoint> routes() {
        return List.of(
                Endpoint.of(
                        "GET",
                        "connections",
                        request -> Reply.ok(connections.all(request.namespace()).entrySet().stream()
                                .map(each -> new Document()
                                        .with("name", each.getKey())
                                        .with("type", each.getValue())
                                        .members())
                                .toList())),
                Endpoint.of(
                        "GET",
                        ONE,
                        request -> Reply.ok(connections.get(request.namespace(), request.part("connection")))),
                Endpoint.of(
                        "PUT",
                        ONE,
                        RequiredAccess.ADMINISTRATOR,
                        request -> Reply.ok(Map.of(
                                "warnings",
                                connections.put(
                                        request.namespace(), request.part("connection"), request.definition())))),
                Endpoint.of("DELETE", ONE, RequiredAccess.ADMINISTRATOR, request -> {
                    connections.delete(request.namespace(), request.part("connection"));
                    return Reply.DONE;
                }),
                Endpoint.of("POST", ONE + "/test", RequiredAccess.EXECUTE, this::test));
    }

    private Reply test(Request request) throws IOException {
        try {
            return Reply.ok(new Document()
                    .with("ok", true)
                    .with("message", connections.test(request.namespace(), request.part("connection"))));
        } catch (UserException e) {
            return Reply.ok(new Document().with("ok", false).with("message", e.reason()));
        }
    }
}
