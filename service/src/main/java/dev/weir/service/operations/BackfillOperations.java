package dev.weir.service.operations;

import static dev.weir.service.access.RequiredAccess.ADMINISTRATOR;
import static dev.weir.service.access.RequiredAccess.EXECUTE;
import static dev.weir.service.access.RequiredAccess.READ;

import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.access.RequiredAccess;
import dev.weir.service.apps.Apps;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.schedule.Backfill;
import dev.weir.service.schedule.Backfills;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The operations that run an app for a range of days, and show how each day went. */
public record BackfillOperations(Guard guard, Apps apps, Backfills backfills) {
    /** Which process executes the runs of a backfill. */
    public enum Runner {
        /** Whichever server is free. */
        SERVER,
        /** The administrator's command, with {@link #prepareDay} and {@link #startedDay}. */
        COMMAND;

        private RequiredAccess access() {
            return this == SERVER ? EXECUTE : ADMINISTRATOR;
        }
    }

    /** @param instance empty for the app itself */
    public record Range(String instance, LocalDate from, LocalDate to) {}

    public Backfill create(Caller caller, EntityId app, Range range, RunSettings settings, Runner runner)
            throws IOException {
        Launcher.Order order = settings.orderFor(
                caller,
                runner == Runner.SERVER ? RunRequest.Trigger.REQUEST : RunRequest.Trigger.COMMAND,
                range.instance());
        return guard.change(
                caller,
                AuditedAction.on(app, runner.access(), "POST", "/backfills"),
                () -> backfills.create(app, order, range.from(), range.to(), runner == Runner.SERVER),
                Backfill::id);
    }

    /** Queues the days that failed or were stopped again. */
    public Backfill retry(Caller caller, EntityId app, String id, Runner runner) throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, runner.access(), "POST", "/backfills/" + id + "/retry"),
                () -> backfills.retry(backfills.get(app, id), runner == Runner.SERVER),
                Backfill::id);
    }

    /** Stops the backfill's current run, and leaves its other days waiting. */
    public Backfill stop(Caller caller, EntityId app, String id) throws IOException {
        return guard.change(
                caller,
                AuditedAction.on(app, EXECUTE, "POST", "/backfills/" + id + "/stop"),
                () -> backfills.stop(backfills.get(app, id), caller.name()),
                Backfill::id);
    }

    /** An app's backfills with the state of each day, the newest first. */
    public List<Map<String, Object>> list(Caller caller, EntityId app) throws IOException {
        guard.require(caller, READ, app.namespace());
        apps.get(app);
        List<Map<String, Object>> all = new ArrayList<>();
        for (Backfill backfill : backfills.list(app)) {
            all.add(backfills.describe(backfill));
        }
        return all;
    }

    public Backfill get(Caller caller, EntityId app, String id) throws IOException {
        guard.require(caller, READ, app.namespace());
        return backfills.get(app, id);
    }

    /** A backfill with the state of each day. */
    public Map<String, Object> describe(Caller caller, EntityId app, String id) throws IOException {
        return backfills.describe(get(caller, app, id));
    }

    /** Prepares one day's run for a command to do in its own process. */
    public Launcher.Launch prepareDay(Caller caller, Backfill backfill, LocalDate day) throws IOException {
        caller.requireAdministrator();
        return backfills.launchFor(backfill, day, RunRequest.Trigger.COMMAND);
    }

    /** Records the run that a command has created for a day. The run enters the audit trail, so this call does not. */
    public void startedDay(Caller caller, Backfill backfill, LocalDate day, String run) throws IOException {
        caller.requireAdministrator();
        backfills.started(backfill, day, run);
    }
}
