package dev.weir.service.rest;

import dev.weir.etl.file.Durations;
import dev.weir.metadata.entity.Document;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespace;
import dev.weir.service.access.Privilege;
import dev.weir.service.history.Audit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The routes of namespaces, users, privileges and the audit trail. */
record AccessRoutes(Service service) {
    private static final String NAMESPACE = "/v3/namespaces/{namespace}";
    private static final String USER = "/v3/users/{user}";

    List<Route> routes() {
        return List.of(
                new Route("GET", "/v3/namespaces", Need.TOKEN, this::namespaces),
                new Route("GET", NAMESPACE, Need.MEMBER, request -> Reply.ok(describe(request.namespace()))),
                new Route("PUT", NAMESPACE, Need.ADMINISTRATOR, this::putNamespace),
                new Route("GET", "/v3/me", Need.TOKEN, request -> Reply.ok(describe(request.caller()))),
                new Route(
                        "GET",
                        "/v3/users",
                        Need.ADMINISTRATOR,
                        request -> Reply.ok(service.users().all().stream()
                                .map(AccessRoutes::describe)
                                .toList())),
                new Route("PUT", USER, Need.ADMINISTRATOR, request -> {
                    request.object().only();
                    return Reply.ok(Map.of("token", service.users().add(request.part("user"))));
                }),
                new Route("DELETE", USER, Need.ADMINISTRATOR, request -> {
                    service.users().delete(request.part("user"));
                    return Reply.DONE;
                }),
                new Route("POST", USER + "/token", Need.TOKEN, request -> {
                    if (!request.caller().name().equals(request.part("user"))) {
                        request.caller().requireAdministrator();
                    }
                    return Reply.ok(Map.of("token", service.users().renew(request.part("user"))));
                }),
                new Route("GET", "/v3/audit", Need.ADMINISTRATOR, request -> audit(Audit.SERVER, "", request)),
                Route.of("GET", "audit", Need.ADMIN, request -> audit(request.namespace(), "", request)),
                Route.of(
                        "GET",
                        "apps/{app}/audit",
                        request -> audit(request.namespace(), request.app().name(), request)),
                Route.of("GET", "privileges", Need.ADMIN, this::privileges),
                Route.of("PUT", "privileges/{user}", Need.ADMIN, request -> grant(request, request.textList())),
                Route.of("DELETE", "privileges/{user}", Need.ADMIN, request -> grant(request, Set.of())));
    }

    private Reply namespaces(Request request) throws IOException {
        List<Map<String, Object>> seen = new ArrayList<>();
        for (String name : service.namespaces().names()) {
            if (request.caller().sees(name)) {
                seen.add(describe(name));
            }
        }
        return Reply.ok(seen);
    }

    private Map<String, Object> describe(String name) throws IOException {
        Namespace namespace = service.namespaces().get(name);
        return new Document()
                .with("name", name)
                .with(
                        "folders",
                        namespace.folders().stream()
                                .map(folder -> new org.apache.hadoop.fs.Path(folder).toString())
                                .toList())
                .with("retention", Durations.show(namespace.retention()))
                .with("runAs", namespace.runAs())
                .with("params", namespace.params())
                .members();
    }

    private static Map<String, Object> describe(Caller caller) {
        return new Document()
                .with("name", caller.name())
                .with("administrator", caller.administrator())
                .with("privileges", caller.privileges())
                .members();
    }

    private Reply putNamespace(Request request) throws IOException {
        Body body = request.object().only("name", "description", "folders", "retention", "runAs", "params");
        Optional<Duration> retention = Durations.parse(body.text("retention")).filter(time -> !time.isZero());
        if (body.has("retention") && retention.isEmpty()) {
            throw new HttpException(400, "\"retention\" needs " + Durations.RULE + ".");
        }
        service.namespaces()
                .put(
                        request.namespace(),
                        body.has("folders") ? Optional.of(body.list("folders")) : Optional.empty(),
                        retention,
                        body.has("runAs") ? Optional.of(body.text("runAs")) : Optional.empty(),
                        body.has("params") ? Optional.of(body.texts("params")) : Optional.empty());
        Reply reply = Reply.ok(describe(request.namespace()));
        return reply.auditedAs(reply.json().toString());
    }

    private Reply privileges(Request request) throws IOException {
        Map<String, Set<Privilege>> held = new TreeMap<>();
        service.users()
                .all()
                .forEach(user -> Optional.ofNullable(user.privileges().get(request.namespace()))
                        .ifPresent(own -> held.put(user.name(), own)));
        return Reply.ok(held);
    }

    private Reply grant(Request request, Set<String> privileges) throws IOException {
        Set<Privilege> granted =
                privileges.stream().map(Privilege::parse).collect(Collectors.toCollection(TreeSet::new));
        service.users().grant(request.part("user"), request.namespace(), granted);
        return Reply.ok(granted).auditedAs(granted.toString());
    }

    private Reply audit(String namespace, String app, Request request) throws IOException {
        return Reply.ok(service.audit().list(namespace, app, request.cursor("before"), request.limit()));
    }
}
