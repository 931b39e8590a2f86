package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Precondition;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.deploy.AppRemover;
import dev.weir.service.deploy.Deployer;
import dev.weir.service.history.RunStore;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The operations on the working copies of apps. */
public record AppOperations(
        Guard guard,
        Apps apps,
        Deployer deployer,
        AppRemover remover,
        Templates templates,
        RunStore runs,
        Schedules schedules) {
    /** @param missingConnections the connections that the pipeline names and that the namespace lacks */
    public record AppStatus(String name, WorkingCopy copy, Activity activity, List<String> missingConnections) {}

    /** A page of a namespace's apps, by name. */
    public List<AppStatus> list(Caller caller, String namespace, Page page) throws IOException {
        guard.require(caller, READ, namespace);
        List<AppStatus> all = new ArrayList<>();
        for (Map.Entry<String, WorkingCopy> each :
                apps.list(namespace, page.cursor(), page.limit()).entrySet()) {
            all.add(statusOf(EntityId.app(namespace, each.getKey()), each.getValue()));
        }
        return all;
    }

    public AppStatus status(Caller caller, EntityId app) throws IOException {
        return statusOf(app, get(caller, app));
    }

    private AppStatus statusOf(EntityId app, WorkingCopy copy) throws IOException {
        return new AppStatus(
                app.name(),
                copy,
                Activity.of(app, "", runs, schedules),
                templates.missingConnections(app, copy.text(), Map.of()));
    }

    public WorkingCopy get(Caller caller, EntityId app) throws IOException {
        guard.require(caller, READ, app.namespace());
        return apps.get(app);
    }

    /** @param test whether the app's golden cases must pass first */
    public Deployer.Deployed deploy(Caller caller, Submission pipeline, boolean test, Precondition precondition)
            throws IOException {
        Deployer.Candidate candidate =
                new Deployer.Candidate(pipeline.text(), pipeline.isTrusted(caller), Optional.empty(), test, 0);
        return guard.change(caller, AuditedAction.on(pipeline.appId(), WRITE, "PUT", ""), () -> {
            CaseOperations.requireMayTest(caller, pipeline.namespace(), test);
            return deployer.deploy(pipeline.appId(), candidate, precondition, caller);
        });
    }

    /** Makes another app with the same pipeline, files and golden cases. */
    public Deployer.Deployed copy(Caller caller, EntityId app, EntityId copy) throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, WRITE, "POST", "/clone"),
                () -> {
                    caller.require(Privilege.READ, app.namespace());
                    caller.require(Privilege.WRITE, copy.namespace());
                    return deployer.copy(app, copy, caller);
                },
                deployed -> "done",
                deployed -> copy.name());
    }

    public void delete(Caller caller, EntityId app, Precondition precondition) throws IOException {
        guard.perform(caller, AuditedAction.on(app, WRITE, "DELETE", ""), () -> {
            precondition.check(apps.find(app));
            remover.delete(app, caller);
        });
    }
}
