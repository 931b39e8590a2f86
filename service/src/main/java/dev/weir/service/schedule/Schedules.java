package dev.weir.service.schedule;

import dev.weir.api.UserException;
import dev.weir.api.plugin.Name;
import dev.weir.etl.file.Parameters;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Problems;
import dev.weir.etl.run.RunIds;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.MetadataScope;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.Service;
import dev.weir.service.access.Caller;
import dev.weir.service.apps.Templates;
import dev.weir.service.apps.WorkingCopy;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStatus;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The schedules, and their ticks. A row holds a {@link Schedule} and:
 *
 * <pre>
 * user, trusted, set    who set it, and when
 * next                  when it is next due, unless it waits for a dataset
 * seen                  the run that last wrote each of its datasets
 * causes                the apps whose runs led to the last such write
 * run                   its last run, until whose end it does not fire
 * owed                  that run's time and the time of its tick, from the claim of the tick until the run has been stored
 * </pre>
 */
public record Schedules(Service service) {
    private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
    private static final String SCHEDULE = "schedule";
    private static final String NEXT = "next";
    private static final String RUN = "run";
    private static final String OWED = "owed";
    private static final String CAUSES = "causes";

    private static List<String> key(EntityId app, String instance) {
        return List.of(SCHEDULE, app.namespace(), app.name(), instance);
    }

    private static void setNext(Document row, Optional<Instant> time) {
        time.ifPresentOrElse(
                next -> row.with(NEXT, next.toEpochMilli()), () -> row.members().remove(NEXT));
    }

    /**
     * @param instance empty for the app's own
     * @return the warnings
     */
    public List<String> put(EntityId app, String instance, Schedule given, Caller caller) throws IOException {

        WorkingCopy copy = service.apps().get(app);
        Map<String, String> params = new Templates(service).checked(app, copy, given.params());
        Launcher launcher = new Launcher(service);
        Launcher.Launch launch = launcher.requireConnections(launcher.prepare(
                app,
                new Launcher.Order(
                        caller.name(), RunRequest.Trigger.SCHEDULE, instance, params, caller.administrator())));
        Templates.defaults(copy.text()).forEach((name, fallback) -> {
            if (fallback == null && !launch.request().params().containsKey(name)) {
                throw new UserException("The parameter \"" + name + "\" has no default, so the schedule must set it.");
            }
        });
        Schedule schedule = new Schedule(
                given.cron(),
                given.cron().isEmpty() || !given.zone().isEmpty() ? given.zone() : zone(launch),
                given.every(),
                given.datasets(),
                params);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Optional<Instant> next = schedule.timetable(now).after(now);
        if (next.isEmpty() && schedule.datasets().isEmpty()) {
            throw new UserException("\"" + schedule.cron() + "\" never comes.");
        }
        Map<String, String> seen = new HashMap<>();
        List<String> warnings = new ArrayList<>();
        for (String dataset : schedule.datasets()) {
            Map<String, String> write = lastWrite(app, dataset);
            seen.put(dataset, stamp(write));
            if (write.isEmpty()) {
                warnings.add("The catalog has no dataset \"" + dataset + "\" yet.");
            }
        }
        service.definitions().update(key(app, instance), present -> {
            // Setting the same one again, as each deploy may, neither moves nor loses a tick.
            Document row = present.filter(had -> Schedule.of(had).equals(schedule))
                    .orElseGet(() -> {
                        Document fresh = schedule.toDocument()
                                .with("set", now.toEpochMilli())
                                .with("seen", seen);
                        setNext(fresh, next);
                        present.ifPresent(had ->
                                Stream.of(RUN, OWED).filter(had::has).forEach(name -> fresh.with(name, had.get(name))));
                        return fresh;
                    });
            return Optional.of(row.with("user", caller.name()).with("trusted", caller.administrator()));
        });
        annotate(app, instance, schedule.toString());
        return warnings;
    }

    private String zone(Launcher.Launch launch) throws IOException {
        RunRequest request = launch.request();
        return PipelineFile.read(
                        request.params(),
                        service.configuration(request.app().namespace(), request.trusted()),
                        new Problems(launch.text()))
                .flatMap(file -> file.settings().zone())
                .map(Name::text)
                .orElse("UTC");
    }

    private void annotate(EntityId app, String instance, String schedule) throws IOException {
        if (instance.isEmpty()) {
            service.catalogs().get().updater().annotate(app, SCHEDULE, schedule);
        }
    }

    /** The schedule, with who set it and when it is next due. */
    public Optional<Map<String, Object>> find(EntityId app, String instance) throws IOException {
        return service.definitions().get(key(app, instance)).map(row -> {
            Document json = Schedule.of(row).toDocument().with("user", row.text("user"));
            return (row.has(NEXT) ? json.with(NEXT, Instant.ofEpochMilli(row.number(NEXT))) : json).members();
        });
    }

    /** An app's, by instance. Its own is under the empty name. */
    public Map<String, Schedule> of(EntityId app) throws IOException {
        Map<String, Schedule> all = new LinkedHashMap<>();
        service.definitions()
                .scan(List.of(SCHEDULE, app.namespace(), app.name()))
                .forEach(row -> all.put(row.key().get(3), Schedule.of(row.value())));
        return all;
    }

    /** Leaves its runs as they are. */
    public void remove(EntityId app, String instance) throws IOException {
        service.definitions().delete(List.of(key(app, instance)));
        annotate(app, instance, "");
    }

    /** Takes each schedule one step on. Other servers may be at it too. */
    public void tick() throws IOException {
        for (Rows.Row row : service.definitions().scan(List.of(SCHEDULE))) {
            EntityId app = EntityId.app(row.key().get(1), row.key().get(2));
            try {
                Document present = row.value();
                if (present.has(OWED) || !Schedule.of(present).datasets().isEmpty() || isDue(present, Instant.now())) {
                    Optional<Document> claimed = service.definitions()
                            .update(row.key(), now -> now.isEmpty() ? now : Optional.of(claim(app, now.get())));
                    if (claimed.isPresent() && claimed.get().has(OWED)) {
                        launch(app, row.key().get(3), claimed.get());
                    }
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot fire the schedule of {}", app, e);
            }
        }
    }

    private static boolean isDue(Document row, Instant now) {
        return row.has(NEXT) && row.number(NEXT) <= now.toEpochMilli();
    }

    private Map<String, String> lastWrite(EntityId app, String name) throws IOException {
        try {
            return service.catalogs()
                    .get()
                    .metadata()
                    .get(EntityId.dataset(app.namespace(), name), MetadataScope.SYSTEM)
                    .metadata()
                    .properties();
        } catch (NoSuchEntityException notYet) {
            return Map.of();
        }
    }

    /** A stream writes again and again in one run. */
    private static String stamp(Map<String, String> write) {
        return write.getOrDefault("last-run", "") + " " + write.getOrDefault("last-written", "");
    }

    private Document claim(EntityId app, Document row) throws IOException {
        Schedule schedule = Schedule.of(row);
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Map<String, String> seen = row.get("seen");
        for (String dataset : schedule.datasets()) {
            Map<String, String> write = lastWrite(app, dataset);
            String run = write.getOrDefault("last-run", "");
            if (!run.isEmpty() && !stamp(write).equals(seen.put(dataset, stamp(write)))) {
                List<String> causes = new ArrayList<>(service.runs()
                        .find(app.namespace(), run)
                        .map(RunRecord::causes)
                        .orElse(List.of()));
                causes.add(write.getOrDefault("last-app", ""));
                // Apps that write what they wait for, even through others, would otherwise never rest.
                if (!causes.contains(app.name())) {
                    setNext(row.with(CAUSES, causes), Optional.of(now));
                }
            }
        }
        if (!row.has(OWED)
                && isDue(row, now)
                && service.runs()
                        .find(app.namespace(), row.text(RUN))
                        .map(run -> run.status().hasEnded())
                        .orElse(true)) {
            Timetable timetable = schedule.timetable(Instant.ofEpochMilli(row.number("set")));
            Instant tick = timetable.latest(Instant.ofEpochMilli(row.number(NEXT)), now);
            row.with(RUN, RunIds.at(now)).with(OWED, List.of(now.toEpochMilli(), tick.toEpochMilli()));
            setNext(row, timetable.after(now));
        }
        return row;
    }

    /** Whoever sees a claim can do this, so a server that dies after making one loses no tick. */
    private void launch(EntityId app, String instance, Document claim) throws IOException {
        List<Long> times = claim.get(OWED);
        Launcher launcher = new Launcher(service);
        Launcher.Launch launch;
        try {
            launch = launcher.prepare(
                    app,
                    new Launcher.Order(
                            claim.text("user"),
                            RunRequest.Trigger.SCHEDULE,
                            instance,
                            Parameters.withTime(Schedule.of(claim).params(), Instant.ofEpochMilli(times.get(1))),
                            claim.flag("trusted")));
        } catch (NoSuchEntityException deleted) {
            remove(app, instance);
            return;
        }
        RunRecord run = launcher.queue(
                claim.text(RUN),
                Instant.ofEpochMilli(times.get(0)),
                launch,
                claim.has(CAUSES) ? claim.get(CAUSES) : List.of());
        Optional<Document> after = service.definitions().update(key(app, instance), row -> {
            row.filter(now -> now.text(RUN).equals(run.id()))
                    .ifPresent(now -> now.members().remove(OWED));
            return row;
        });
        if (after.isEmpty()) {
            // It was unscheduled meanwhile, when there was no run to cancel yet.
            service.runs().update(run, now -> {
                if (now.status() == RunStatus.PENDING) {
                    now.stop(claim.text("user"));
                }
            });
        }
    }
}
