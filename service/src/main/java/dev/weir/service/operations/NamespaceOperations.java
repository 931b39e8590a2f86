package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMIN;
import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.MEMBER;
import static dev.weir.service.access.RequiredAccess.READ;

import dev.weir.api.UserException;
import dev.weir.etl.config.Durations;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Namespace;
import dev.weir.service.access.Namespaces;
import dev.weir.service.history.Audit;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operations on namespaces, and on their audit trails. */
public record NamespaceOperations(Guard guard, Namespaces namespaces, Audit audit) {
    /** The settings to change in a namespace. A setting that is empty keeps its value. */
    public record Change(
            Optional<List<String>> folders,
            Optional<String> retention,
            Optional<String> runAs,
            Optional<Map<String, String>> params) {}

    /** The namespaces in which the caller has any privilege. */
    public List<Namespace> list(Caller caller) throws IOException {
        List<Namespace> seen = new ArrayList<>();
        for (String name : namespaces.names()) {
            if (caller.sees(name)) {
                seen.add(namespaces.get(name));
            }
        }
        return seen;
    }

    public Optional<Namespace> find(Caller caller, String name) throws IOException {
        MEMBER.check(caller, name);
        return namespaces.find(name);
    }

    public Namespace get(Caller caller, String name) throws IOException {
        MEMBER.check(caller, name);
        return namespaces.get(name);
    }

    /** Makes a namespace unless it exists, and changes its settings. */
    public Namespace put(Caller caller, String name, Change change) throws IOException {
        return guard.change(
                caller,
                AuditedAction.onServer(ADMINISTRATOR, "PUT namespaces/" + name),
                () -> {
                    namespaces.put(
                            name,
                            change.folders(),
                            change.retention().map(NamespaceOperations::retention),
                            change.runAs(),
                            change.params());
                    return namespaces.get(name);
                },
                namespace -> JsonWriter.toText(JavaValues.fromJava(ServiceJson.namespace(namespace)))
                        .toString());
    }

    private static Duration retention(String text) {
        return Durations.parse(text)
                .filter(time -> !time.isZero())
                .orElseThrow(() -> new UserException("\"retention\" needs " + Durations.RULE + "."));
    }

    /** The changes to users and to namespaces, newest first. */
    public List<Map<String, Object>> auditOfServer(Caller caller, Page page) throws IOException {
        caller.requireAdministrator();
        return audit.list(Audit.SERVER, "", page.cursor(), page.limit());
    }

    public List<Map<String, Object>> auditOfNamespace(Caller caller, String namespace, Page page) throws IOException {
        guard.require(caller, ADMIN, namespace);
        return audit.list(namespace, "", page.cursor(), page.limit());
    }

    public List<Map<String, Object>> auditOfApp(Caller caller, EntityId app, Page page) throws IOException {
        guard.require(caller, READ, app.namespace());
        return audit.list(app.namespace(), app.name(), page.cursor(), page.limit());
    }
}
