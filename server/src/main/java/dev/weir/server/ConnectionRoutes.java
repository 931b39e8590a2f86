package dev.weir.server;

import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.ConnectionOperations;
import dev.weir.service.operations.ServiceJson;
import java.util.List;
import java.util.Map;

/** The routes of named connections. */
record ConnectionRoutes(ConnectionOperations connections) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("connections", "Lists the connections.")
                        .answer("ConnectionSummary[]")
                        .to(request -> Reply.ok(
                                ServiceJson.connections(connections.list(request.caller(), request.namespace())))),
                RouteSpec.get("connections/{connection}", "A connection's type and properties.")
                        .to(request -> Reply.ok(connections.get(request.caller(), request.namespace(), name(request)))),
                RouteSpec.put("connections/{connection}", "Makes or replaces a connection. Its secrets are references.")
                        .needs(RequiredAccess.ADMINISTRATOR)
                        .body("Connection")
                        .answer("Warnings")
                        .to(request -> Reply.ok(Map.of(
                                "warnings",
                                connections.put(
                                        request.caller(), request.namespace(), name(request), request.definition())))),
                RouteSpec.delete("connections/{connection}", "Removes a connection.")
                        .needs(RequiredAccess.ADMINISTRATOR)
                        .to(request -> {
                            connections.delete(request.caller(), request.namespace(), name(request));
                            return Reply.DONE;
                        }),
                RouteSpec.post("connections/{connection}/test", "Connects.")
                        .needs(RequiredAccess.EXECUTE)
                        .answer("ConnectionTest")
                        .to(request -> Reply.ok(ServiceJson.tested(
                                connections.test(request.caller(), request.namespace(), name(request))))));
    }

    private static String name(Request request) {
        return request.part("connection");
    }
}
