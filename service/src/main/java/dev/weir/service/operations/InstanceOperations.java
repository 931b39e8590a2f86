package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.READ;
import static dev.weir.service.access.RequiredAccess.WRITE;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.Privilege;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Instance;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.deploy.Instances;
import dev.weir.service.deploy.SharedOutputs;
import dev.weir.service.history.RunStore;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operations on the instances of a template, which is any app with parameters. */
public record InstanceOperations(
        Guard guard, Apps apps, Instances instances, SharedOutputs sharedOutputs, RunStore runs, Schedules schedules) {
    /** An instance, and what it is doing. */
    public record InstanceStatus(String name, Instance instance, Activity activity) {}

    private WorkingCopy template(Caller caller, EntityId app) throws IOException {
        guard.require(caller, READ, app.namespace());
        return apps.get(app);
    }

    /** Each parameter's default as it is written, or null for one that has none. */
    public Map<String, @Nullable Object> defaults(Caller caller, EntityId app) throws IOException {
        return Templates.defaults(template(caller, app).text());
    }

    public List<InstanceStatus> list(Caller caller, EntityId app) throws IOException {
        List<InstanceStatus> all = new ArrayList<>();
        for (Map.Entry<String, Instance> each :
                template(caller, app).instances().entrySet()) {
            all.add(new InstanceStatus(
                    each.getKey(), each.getValue(), Activity.of(app, each.getKey(), runs, schedules)));
        }
        return all;
    }

    public InstanceStatus get(Caller caller, EntityId app, String name) throws IOException {
        return new InstanceStatus(name, template(caller, app).instance(name), Activity.of(app, name, runs, schedules));
    }

    /** Makes or replaces an instance, and gives the warnings. */
    public List<String> put(Caller caller, EntityId app, String name, Map<String, String> params) throws IOException {
        guard.perform(
                caller,
                AuditedAction.on(app, WRITE, "PUT", "/instances/" + name),
                () -> instances.put(app, name, params, caller));
        // The warnings show what other pipelines write.
        return caller.may(Privilege.READ, app.namespace()) ? sharedOutputs.warnings(app, name::equals) : List.of();
    }

    public void delete(Caller caller, EntityId app, String name) throws IOException {
        guard.perform(
                caller,
                AuditedAction.on(app, WRITE, "DELETE", "/instances/" + name),
                () -> instances.delete(app, name, caller));
    }
}
