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

    List<Endpoint> routes() {
        return List.of(
                new Endpoint("GET", "/v3/namespaces", RequiredAccess.TOKEN, this::namespaces),
                new Endpoint(
                        "GET", NAMESPACE, RequiredAccess.MEMBER, request -> Reply.ok(describe(request.namespace()))),
                new Endpoint("PUT", NAMESPACE, RequiredAccess.ADMINISTRATOR, this::putNamespace),
                new Endpoint("GET", "/v3/me", RequiredAccess.TOKEN, request -> Reply.ok(describe(request.caller()))),
                new Endpoint(
                        "GET",
                        "/v3/users",
                        RequiredAccess.ADMINISTRATOR,
                        request -> Reply.ok(service.users().all().stream()
                                .map(AccessRoutes::describe)
                                .toList())),
                new Endpoint("PUT", USER, RequiredAccess.ADMINISTRATOR, request -> {
                    request.object().only();
                    return Reply.ok(Map.of("token", service.users().add(request.part("user"))));
                }),
                new Endpoint("DELETE", USER, RequiredAccess.ADMINISTRATOR, request -> {
                    service.users().delete(request.part("user"));
                    return Reply.DONE;
                }),
                new Endpoint("POST", USER + "/token", RequiredAccess.TOKEN, request -> {
                    if (!request.caller().name().equals(request.part("user"))) {
                        request.caller().requireAdministrator();
                    }
                    return Reply.ok(Map.of("token", service.users().renew(request.part("user"))));
                }),
                new Endpoint(
                        "GET", "/v3/audit", RequiredAccess.ADMINISTRATOR, request -> audit(Audit.SERVER, "", request)),
                Endpoint.of("GET", "audit", RequiredAccess.ADMIN, request -> audit(request.namespace(), "", request)),
                Endpoint.of(
                        "GET",
                        "apps/{app}/audit",
                        request -> audit(request.namespace(), request.app().name(), request)),
                Endpoint.of("GET", "privileges", RequiredAccess.ADMIN, this::privileges),
                Endpoint.of(
                        "PUT",
                        "privileges/{user}",
                        RequiredAccess.ADMIN,
                        request -> grant(request, request.textList())),
                Endpoint.of("DELETE", "privileges/{user}", RequiredAccess.ADMIN, request -> grant(request, Set.of())));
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
