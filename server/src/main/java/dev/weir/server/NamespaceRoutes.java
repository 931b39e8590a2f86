package dev.weir.server;

import dev.weir.service.access.RequiredAccess;
import dev.weir.service.operations.NamespaceOperations;
import dev.weir.service.operations.Page;
import dev.weir.service.operations.ServiceJson;
import dev.weir.service.request.JsonObject;
import java.io.IOException;
import java.util.List;

/** The routes of namespaces and of the audit trail. */
record NamespaceRoutes(NamespaceOperations namespaces) {
    List<Endpoint> routes() {
        return List.of(
                RouteSpec.get("/v3/namespaces", "Lists the namespaces.")
                        .needs(RequiredAccess.ANY_USER)
                        .answer("Namespace[]")
                        .to(request -> Reply.each(namespaces.list(request.caller()), ServiceJson::namespace)),
                RouteSpec.get("/v3/namespaces/{namespace}", "Gives a namespace.")
                        .needs(RequiredAccess.MEMBER)
                        .answer("Namespace")
                        .to(request ->
                                Reply.ok(ServiceJson.namespace(namespaces.get(request.caller(), request.namespace())))),
                RouteSpec.put(
                                "/v3/namespaces/{namespace}",
                                "Makes a namespace unless it exists, and changes the settings that are given.")
                        .body("NamespaceSettings")
                        .answer("Namespace")
                        .to(this::put),
                RouteSpec.get("/v3/audit", "The audit trail of users and namespaces, newest first.")
                        .parameters("before", "limit")
                        .answer("Event[]")
                        .to(request -> Reply.ok(namespaces.auditOfServer(request.caller(), page(request)))),
                RouteSpec.get("audit", "The audit trail of the namespace, newest first.")
                        .needs(RequiredAccess.ADMIN)
                        .parameters("before", "limit")
                        .answer("Event[]")
                        .to(request -> Reply.ok(
                                namespaces.auditOfNamespace(request.caller(), request.namespace(), page(request)))),
                RouteSpec.get("apps/{app}/audit", "The audit trail of the app, newest first.")
                        .parameters("before", "limit")
                        .answer("Event[]")
                        .to(request ->
                                Reply.ok(namespaces.auditOfApp(request.caller(), request.app(), page(request)))));
    }

    private static Page page(Request request) {
        return request.page(request.cursor("before"));
    }

    private Reply put(Request request) throws IOException {
        JsonObject body = request.object().only("name", "description", "folders", "retention", "runAs", "params");
        NamespaceOperations.Change change = new NamespaceOperations.Change(
                body.ifGiven("folders").map(body::list),
                body.ifGiven("retention").map(body::text),
                body.ifGiven("runAs").map(body::text),
                body.ifGiven("params").map(body::texts));
        return Reply.ok(ServiceJson.namespace(namespaces.put(request.caller(), request.namespace(), change)));
    }
}
