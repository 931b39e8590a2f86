package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.EXECUTE;

import dev.weir.api.UserException;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Apps;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStore;
import dev.weir.service.runs.Launcher;
import dev.weir.service.runs.StuckRuns;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The operations that start and stop runs. */
public record RunOperations(Guard guard, Apps apps, Launcher launcher, RunStore runs, StuckRuns stuck) {
    /** Returns the audit trail's outcome for a change to some runs: their ids, or {@code done} if there are none. */
    static String ids(List<RunRecord> runs) {
        return runs.isEmpty() ? "done" : runs.stream().map(RunRecord::id).collect(Collectors.joining(", "));
    }

    /**
     * Queues one run for a server.
     *
     * @param instance empty for the app itself
     */
    public RunRecord queue(Caller caller, EntityId app, String instance, RunSettings settings) throws IOException {
        List<Launcher.Order> orders = List.of(settings.orderFor(caller, RunRequest.Trigger.REQUEST, instance));
        return guard.change(
                caller,
                AuditedAction.on(app.workflow(), EXECUTE, "POST", "/runs"),
                () -> launcher.start(app, orders).get(0),
                RunRecord::id);
    }

    /** Queues a run of each of some instances or, if none are chosen, of all. */
    public List<RunRecord> queueEach(Caller caller, EntityId app, Optional<List<String>> chosen, RunSettings settings)
            throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, EXECUTE, "POST", "/start"),
                () -> {
                    Collection<String> instances = chosen.isPresent()
                            ? chosen.get()
                            : apps.get(app).instances().keySet();
                    if (instances.isEmpty()) {
                        throw new UserException("There are no instances to start.");
                    }
                    return launcher.start(
                            app,
                            instances.stream()
                                    .map(instance -> settings.orderFor(caller, RunRequest.Trigger.REQUEST, instance))
                                    .toList());
                },
                RunOperations::ids);
    }

    /** Prepares a run for a command to do in its own process. It enters the audit trail when it starts. */
    public Launcher.Launch prepare(Caller caller, EntityId app, String instance, RunSettings settings)
            throws IOException {
        guard.require(caller, ADMINISTRATOR, app.namespace());
        return launcher.requireConnections(
                launcher.prepare(app, settings.orderFor(caller, RunRequest.Trigger.COMMAND, instance)));
    }

    /** Stops a run, whichever process has it. */
    public RunRecord stop(Caller caller, RunReference run) throws IOException {
        AuditedAction action = run.app().isPresent()
                ? AuditedAction.on(run.app().get().workflow(), EXECUTE, "POST", "/runs/" + run.id() + "/stop")
                : AuditedAction.in(run.namespace(), EXECUTE, "POST runs/" + run.id() + "/stop");
        return guard.change(
                caller,
                action,
                () -> runs.update(run.find(runs), now -> now.stop(caller.name())),
                stopped -> "done",
                stopped -> stopped.request().app().name());
    }

    /** Stops the runs of some instances or, if none are chosen, all of the app's. */
    public List<RunRecord> stopEach(Caller caller, EntityId app, Optional<List<String>> chosen) throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, EXECUTE, "POST", "/stop"),
                () -> {
                    for (String instance : chosen.orElse(List.of())) {
                        apps.get(app).instance(instance);
                    }
                    return launcher.stop(
                            app, run -> chosen.isEmpty() || chosen.get().contains(run.instance()), true, caller.name());
                },
                RunOperations::ids);
    }

    /** Gives up a run that is stuck halfway through its commit, and returns a description of the state that it is left in. */
    public String abandon(Caller caller, String namespace, String run) throws IOException {
        return guard.change(
                caller,
                AuditedAction.in(namespace, ADMINISTRATOR, "POST runs/" + run + "/abandon"),
                () -> stuck.abandon(namespace, run));
    }
}
