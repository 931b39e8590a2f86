package dev.weir.service.schedule;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Name;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.Problems;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Stores the schedules. A row holds a {@link Schedule} and:
 *
 * <pre>
 * user, trusted, set    who set it, and when
 * next                  when it is next due by the clock
 * handled               for each of its datasets, the number of the last write that it has dealt with
 * run                   its last run, until whose end it does not fire
 * writes, causes        the writes that started that run, and the apps whose runs led to them
 * gathered            with `all`, the writes that wait for those of the other datasets. See {@link WriteSets}
 * listing, arrived,
 * taken, ready        see {@link FileWatch}
 * deadlineAt, fired   the next deadline, and whether a run has been started since the last
 * owed                  that run's time and the time of its tick, from the claim of the tick until the run has been stored
 * seen                  only in a row of version 0.1: the run that last wrote each of its datasets
 * </pre>
 */
public record Schedules(
        Rows rows,
        Apps apps,
        Templates templates,
        Launcher launcher,
        Catalogs catalogs,
        PipelineEnvironment environment,
        FileWatch fileWatch) {
    static final String SCHEDULE = "schedule";
    static final String NEXT = "next";
    static final String RUN = "run";
    static final String OWED = "owed";
    static final String CAUSES = "causes";
    static final String WRITES = "writes";
    static final String HANDLED = "handled";
    static final String SEEN = "seen";
    static final String GATHERED = "gathered";
    static final String FIRED = "fired";

    static List<String> key(EntityId app, String instance) {
        return List.of(SCHEDULE, app.namespace(), app.name(), instance);
    }

    static void setNext(Document row, Optional<Instant> time) {
        time.ifPresentOrElse(
                next -> row.with(NEXT, next.toEpochMilli()), () -> row.members().remove(NEXT));
    }

    /**
     * @param instance empty for the app's own
     * @return the warnings
     */
    public List<String> put(EntityId app, String instance, Schedule given, Caller caller) throws IOException {

        WorkingCopy copy = apps.get(app);
        Map<String, String> params = templates.checked(app, copy, given.params());

        Launcher.Launch launch = launcher.requireConnections(launcher.prepare(
                app,
                new Launcher.Order(
                        caller.name(), RunRequest.Trigger.SCHEDULE, instance, params, caller.administrator())));
        Templates.defaults(copy.text()).forEach((name, fallback) -> {
            if (fallback == null && !launch.request().params().containsKey(name)) {
                throw new UserException("The parameter \"" + name + "\" has no default, so the schedule must set it.");
            }
        });
        Schedule schedule = given.with(given.needsZone() ? zone(launch) : given.zone(), params);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Optional<Instant> next = schedule.timetable(now).after(now);
        Optional<Instant> deadline = schedule.deadlines().after(now);
        if ((next.isEmpty() && schedule.isByClock())
                || (deadline.isEmpty() && !schedule.deadline().isEmpty())) {
            throw new UserException(
                    "\"" + (next.isEmpty() && schedule.isByClock() ? schedule.cron() : schedule.deadline())
                            + "\" never comes.");
        } else if (!schedule.files().isEmpty()) {
            fileWatch.pathOf(schedule, launch, caller.administrator(), now);
        }
        Map<String, Long> handled = new HashMap<>();
        List<String> warnings = new ArrayList<>();
        for (String dataset : schedule.datasets()) {
            Catalog catalog = catalogs.get();
            EntityId entity = EntityId.dataset(app.namespace(), dataset);
            handled.put(dataset, catalog.writes().lastNumber(entity));
            if (!catalog.metadata().exists(entity)) {
                warnings.add("The catalog has no dataset \"" + dataset + "\" yet.");
            }
        }
        rows.update(key(app, instance), present -> {
            // Setting the same schedule again, as each deploy may, neither moves nor loses a tick.
            Document row = present.filter(had -> Schedule.of(had).equals(schedule))
                    .orElseGet(() -> {
                        Document fresh = schedule.toDocument().with("set", now.toEpochMilli());
                        setNext(fresh, next);
                        deadline.ifPresent(time -> fresh.with(Deadlines.DUE, time.toEpochMilli()));
                        Map<String, Long> kept = new HashMap<>(handled);
                        present.ifPresent(had -> {
                            Stream.of(RUN, OWED, WRITES, CAUSES, GATHERED, FIRED)
                                    .filter(had::has)
                                    .forEach(name -> fresh.with(name, had.get(name)));
                            // Writes that are waiting go on waiting, if their dataset is still in the schedule.
                            kept.replaceAll((dataset, last) -> handled(had).getOrDefault(dataset, last));
                        });
                        fresh.with(HANDLED, kept);
                        return fresh;
                    });
            return Optional.of(row.with("user", caller.name()).with("trusted", caller.administrator()));
        });
        annotate(app, instance, schedule.toString());
        return warnings;
    }

    String zone(Launcher.Launch launch) throws IOException {
        RunRequest request = launch.request();
        return PipelineFile.read(
                        request.params(),
                        environment.configuration(request.app().namespace(), request.trusted()),
                        new Problems(launch.text()))
                .flatMap(file -> file.settings().zone())
                .map(Name::text)
                .orElse("UTC");
    }

    private void annotate(EntityId app, String instance, String schedule) throws IOException {
        if (instance.isEmpty()) {
            catalogs.get().updater().annotate(app, SCHEDULE, schedule);
        }
    }

    /** The schedule, with who set it and when it is next due. */
    public Optional<Map<String, Object>> find(EntityId app, String instance) throws IOException {
        return rows.get(key(app, instance)).map(row -> {
            Document json = Schedule.of(row).toDocument().with("user", row.text("user"));
            if (Schedule.of(row).all() && !gathered(row).isEmpty()) {
                json.with("waiting", WriteSets.missing(Schedule.of(row).datasets(), gathered(row)));
            }
            return (row.has(NEXT) ? json.with(NEXT, Instant.ofEpochMilli(row.number(NEXT))) : json).members();
        });
    }

    /** Returns an app's schedules by instance name. The app's own schedule is under the empty name. */
    public Map<String, Schedule> of(EntityId app) throws IOException {
        Map<String, Schedule> all = new LinkedHashMap<>();
        rows.scan(List.of(SCHEDULE, app.namespace(), app.name()))
                .forEach(row -> all.put(row.key().get(3), Schedule.of(row.value())));
        return all;
    }

    /** Removes a schedule, and leaves its runs as they are. */
    public void remove(EntityId app, String instance) throws IOException {
        rows.delete(List.of(key(app, instance)));
        annotate(app, instance, "");
    }

    static Map<String, Long> handled(Document row) {
        return row.has(HANDLED) ? new HashMap<>(row.<Map<String, Long>>get(HANDLED)) : new HashMap<>();
    }

    static Map<String, Map<String, Map<String, Object>>> gathered(Document row) {
        return row.has(GATHERED) ? row.get(GATHERED) : Map.of();
    }

    /** The order for a run of a schedule, on behalf of whoever set it. */
    static Launcher.Order orderOf(String instance, Document row, Map<String, String> params) {
        return new Launcher.Order(row.text("user"), RunRequest.Trigger.SCHEDULE, instance, params, row.flag("trusted"));
    }
}
