package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.EXECUTE;
import static dev.weir.service.access.RequiredAccess.READ;

import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Schedule;
import dev.weir.service.schedule.Schedules;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The operations on schedules. An empty instance stands for the app itself. */
public record ScheduleOperations(Guard guard, Apps apps, Schedules schedules, Launcher launcher) {
    private static AuditedAction action(String verb, EntityId app, String instance) {
        return AuditedAction.on(app, EXECUTE, verb, (instance.isEmpty() ? "" : "/instances/" + instance) + "/schedule");
    }

    private void requireExists(EntityId app, String instance) throws IOException {
        WorkingCopy copy = apps.get(app);
        if (!instance.isEmpty()) {
            copy.instance(instance);
        }
    }

    private Map<String, Object> find(EntityId app, String instance) throws IOException {
        return schedules.find(app, instance).orElseThrow(() -> new NoSuchEntityException("It has no schedule."));
    }

    /** The schedule, with who set it and when it is next due. */
    public Map<String, Object> get(Caller caller, EntityId app, String instance) throws IOException {
        guard.require(caller, READ, app.namespace());
        requireExists(app, instance);
        return find(app, instance);
    }

    /** Sets a schedule, and gives it as {@link #get} does, with any {@code warnings}. */
    public Map<String, Object> set(Caller caller, EntityId app, String instance, Schedule schedule) throws IOException {
        List<String> warnings = guard.change(
                caller,
                action("PUT", app, instance),
                () -> schedules.put(app, instance, schedule, caller),
                unused -> schedule.toString().strip());
        Document set = new Document(find(app, instance));
        return (warnings.isEmpty() ? set : set.with("warnings", warnings)).members();
    }

    /**
     * Removes a schedule, and cancels its run if that is waiting. A schedule that has gone already may still have a run to stop.
     *
     * @param stop whether to stop a run that is running, too
     * @return the runs that it has stopped
     */
    public List<RunRecord> delete(Caller caller, EntityId app, String instance, boolean stop) throws IOException {
        return guard.change(
                caller,
                action("DELETE", app, instance),
                () -> {
                    requireExists(app, instance);
                    schedules.remove(app, instance);
                    return launcher.stop(
                            app,
                            run -> run.trigger() == RunRequest.Trigger.SCHEDULE
                                    && run.instance().equals(instance),
                            stop,
                            caller.name());
                },
                RunOperations::ids);
    }
}
