package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.EXECUTE;
import static dev.weir.service.access.RequiredAccess.READ;

import dev.weir.api.UserException;
import dev.weir.etl.text.PipelineText;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Connections;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The operations on named connections. Only the administrator changes one, since it reaches other systems. */
public record ConnectionOperations(Guard guard, Connections connections) {
    /** @param message what was reached, or else why it was not */
    public record TestResult(boolean ok, String message) {}

    /** Returns the type of each connection in the namespace, by connection name. */
    public Map<String, String> list(Caller caller, String namespace) throws IOException {
        guard.require(caller, READ, namespace);
        return connections.all(namespace);
    }

    /** A connection's type and properties. */
    public Map<String, Object> get(Caller caller, String namespace, String name) throws IOException {
        guard.require(caller, READ, namespace);
        return connections.get(namespace, name);
    }

    /** Makes or replaces a connection, and gives the warnings. */
    public List<String> put(Caller caller, String namespace, String name, PipelineText definition) throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(namespace, ADMINISTRATOR, "PUT connections/" + name),
                () -> connections.put(namespace, name, definition));
    }

    public void delete(Caller caller, String namespace, String name) throws IOException {
        guard.perform(
                caller,
                AuditedAction.in(namespace, ADMINISTRATOR, "DELETE connections/" + name),
                () -> connections.delete(namespace, name));
    }

    public TestResult test(Caller caller, String namespace, String name) throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(namespace, EXECUTE, "POST connections/" + name + "/test"),
                () -> {
                    try {
                        return new TestResult(true, connections.test(namespace, name));
                    } catch (UserException e) {
                        return new TestResult(false, e.reason());
                    }
                },
                result -> result.ok() ? "done" : "failed");
    }
}
