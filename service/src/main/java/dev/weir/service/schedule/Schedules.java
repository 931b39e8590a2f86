package dev.weir.service.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Datasets;
import dev.weir.api.plugin.Name;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Casts;
import dev.weir.api.value.Text;
import dev.weir.etl.file.Parameters;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.PipelineText;
import dev.weir.etl.file.Problems;
import dev.weir.etl.run.RunIds;
import dev.weir.metadata.Catalog;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.metadata.lineage.DatasetWrites;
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
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The schedules, and their ticks. A row holds a {@link Schedule} and:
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
public record Schedules(Service service) {
    private static final Logger LOG = LoggerFactory.getLogger(Schedules.class);
    static final String SCHEDULE = "schedule";
    static final String NEXT = "next";
    static final String RUN = "run";
    static final String OWED = "owed";
    private static final String CAUSES = "causes";
    private static final String WRITES = "writes";
    private static final String HANDLED = "handled";
    private static final String SEEN = "seen";
    private static final String GATHERED = "gathered";
    static final String FIRED = "fired";
    private static final Pattern USES_TIME =
            Pattern.compile("(?i)\\$\\{run:time|\\bcurrent_timestamp\\b|\\bnow\\s*\\(");
    private static final Pattern USES_DATE = Pattern.compile("(?i)\\$\\{run:date|\\bcurrent_date\\b|\\btoday\\s*\\(");

    static List<String> key(EntityId app, String instance) {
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
            new FileWatch(service).pathOf(schedule, launch, caller.administrator(), now);
        }
        Map<String, Long> handled = new HashMap<>();
        List<String> warnings = new ArrayList<>();
        for (String dataset : schedule.datasets()) {
            Catalog catalog = service.catalogs().get();
            EntityId entity = EntityId.dataset(app.namespace(), dataset);
            handled.put(dataset, catalog.writes().lastNumber(entity));
            if (!catalog.metadata().exists(entity)) {
                warnings.add("The catalog has no dataset \"" + dataset + "\" yet.");
            }
        }
        service.definitions().update(key(app, instance), present -> {
            // Setting the same one again, as each deploy may, neither moves nor loses a tick.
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
            if (Schedule.of(row).all() && !gathered(row).isEmpty()) {
                json.with("waiting", WriteSets.missing(Schedule.of(row).datasets(), gathered(row)));
            }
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
                if (present.has(OWED)
                        || !Schedule.of(present).datasets().isEmpty()
                        || FileWatch.hasNews(present)
                        || isDue(present, Instant.now())) {
                    Optional<Document> claimed = service.definitions()
                            .update(
                                    row.key(),
                                    now -> now.isEmpty()
                                            ? now
                                            : Optional.of(claim(app, row.key().get(3), now.get())));
                    if (claimed.isPresent() && claimed.get().has(OWED)) {
                        launch(app, row.key().get(3), claimed.get());
                    }
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot fire the schedule of {}", app, e);
            }
        }
    }

    static boolean isDue(Document row, Instant now) {
        return row.has(NEXT) && row.number(NEXT) <= now.toEpochMilli();
    }

    private static Map<String, Long> handled(Document row) {
        return row.has(HANDLED) ? new HashMap<>(row.<Map<String, Long>>get(HANDLED)) : new HashMap<>();
    }

    private static Map<String, Map<String, Map<String, Object>>> gathered(Document row) {
        return row.has(GATHERED) ? row.get(GATHERED) : Map.of();
    }

    private static List<DatasetWrites.Write> writes(EntityId app, Document row) {
        return !row.has(WRITES)
                ? List.of()
                : row.documents(WRITES).stream()
                        .map(json -> DatasetWrites.Write.of(app.namespace(), json))
                        .toList();
    }

    /** How a run finds datasets. One that writes have started finds each where those writes left it. */
    public Datasets datasetsFor(RunRecord run, Datasets current) throws IOException {
        RunRequest request = run.request();
        List<DatasetWrites.Write> writes = request.trigger() != RunRequest.Trigger.SCHEDULE
                ? List.of()
                : service.definitions()
                        .get(key(request.app(), request.instance()))
                        .filter(row -> row.text(RUN).equals(run.id()))
                        .map(row -> writes(request.app(), row))
                        .orElse(List.of());
        return writes.isEmpty()
                ? current
                : new WrittenDatasets(current, service.catalogs().get().metadata(), writes);
    }

    /** Gives the row the id of a new run, if one is due and its last run has ended. */
    private Document claim(EntityId app, String instance, Document row) throws IOException {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        boolean free = isFree(app, row);
        if (free && !Schedule.of(row).datasets().isEmpty()) {
            claimWrites(app, instance, row, now);
        } else if (free && isDue(row, now)) {
            claimTick(row, now);
        } else if (free && FileWatch.hasNews(row)) {
            FileWatch.take(row);
            row.members().keySet().removeAll(List.of(WRITES, CAUSES));
            owe(row, now, now);
        }
        return row;
    }

    /** Whether the schedule's last run has ended. */
    boolean isFree(EntityId app, Document row) throws IOException {
        return !row.has(OWED)
                && service.runs()
                        .find(app.namespace(), row.text(RUN))
                        .map(run -> run.status().hasEnded())
                        .orElse(true);
    }

    /** The tick that the next run is for, if one has come. */
    static Optional<Instant> dueTick(Document row, Instant now) {
        Timetable timetable = timetableOf(row);
        // Version 0.1 read some cron expressions differently, and may have stored a time that is not a tick.
        return timetable
                .after(Instant.ofEpochMilli(row.number(NEXT) - 1))
                .filter(due -> !due.isAfter(now))
                .map(due -> Schedule.of(row).catchUp() ? due : timetable.latest(due, now));
    }

    private static Timetable timetableOf(Document row) {
        return Schedule.of(row).timetable(Instant.ofEpochMilli(row.number("set")));
    }

    private static void claimTick(Document row, Instant now) {
        Optional<Instant> tick = dueTick(row, now);
        if (tick.isPresent() && !FileWatch.allows(row, tick.get())) {
            return;
        } else if (tick.isPresent()) {
            owe(row, now, tick.get());
            row.members().keySet().removeAll(List.of(WRITES, CAUSES));
        }
        setNext(row, timetableOf(row).after(tick.orElse(now)));
    }

    private void claimWrites(EntityId app, String instance, Document row, Instant now) throws IOException {
        PendingWrites pending = new PendingWrites(service, app);
        Map<String, Long> handled = handled(row);
        WriteSets sets = new WriteSets(app, gathered(row));
        List<DatasetWrites.Write> writes = Schedule.of(row).all()
                ? sets.take(pending, Schedule.of(row).datasets(), handled, () -> timeView(app, instance, row, true))
                : row.has(SEEN)
                        ? pending.fromBeforeTheLog(row.get(SEEN), row.has(NEXT))
                        : pending.take(Schedule.of(row).datasets(), handled, () -> timeView(app, instance, row, false));
        if (Schedule.of(row).all()) {
            row.with(GATHERED, sets.gathered());
        }
        row.with(HANDLED, handled).members().keySet().removeAll(List.of(SEEN, NEXT));
        if (!writes.isEmpty()) {
            Set<String> causes = new LinkedHashSet<>();
            for (DatasetWrites.Write write : writes) {
                causes.addAll(pending.causes(write));
            }
            row.with(CAUSES, List.copyOf(causes))
                    .with(
                            WRITES,
                            writes.stream()
                                    .map(write -> write.toDocument().members())
                                    .toList());
            owe(row, now, now);
        }
    }

    private static void owe(Document row, Instant now, Instant tick) {
        row.with(FIRED, true).with(RUN, RunIds.at(now)).with(OWED, List.of(now.toEpochMilli(), tick.toEpochMilli()));
    }

    /**
     * What the app's pipeline uses of a logical time: all of it, its date, or nothing.
     *
     * @param atLeastDate whether to give the date for a pipeline that uses nothing
     */
    private Function<String, Object> timeView(EntityId app, String instance, Document row, boolean atLeastDate)
            throws IOException {
        Launcher.Launch launch = prepare(app, instance, row, Schedule.of(row).params());
        String text = allText(app, launch.text());
        ZoneId zone = ZoneId.of(zone(launch));
        Function<String, Instant> instant =
                time -> (Instant) requireNonNull(Casts.ROUNDING.cast(Text.of(time), Type.TIMESTAMPTZ, zone));
        if (USES_TIME.matcher(text).find()) {
            return instant::apply;
        }
        return atLeastDate || USES_DATE.matcher(text).find()
                ? time -> LocalDate.ofInstant(instant.apply(time), zone)
                : time -> "";
    }

    /** A pipeline's text, with that of the files of stages and of SQL that it carries. */
    private String allText(EntityId app, PipelineText pipeline) throws IOException {
        StringBuilder text = new StringBuilder(pipeline.text());
        for (Map.Entry<String, String> file : pipeline.files().entrySet()) {
            if (!file.getKey().matches("(?i).*\\.(py|pmml|xml)")
                    && !file.getValue().equals(PipelineText.MISSING_FILE)) {
                Optional<java.nio.file.Path> copy =
                        service.storedFiles(app.namespace()).localCopy(file.getValue(), file.getKey());
                text.append(copy.isEmpty() ? "" : new String(Files.readAllBytes(copy.get()), UTF_8));
            }
        }
        return text.toString();
    }

    Launcher.Launch prepare(EntityId app, String instance, Document row, Map<String, String> params)
            throws IOException {
        return new Launcher(service)
                .prepare(
                        app,
                        new Launcher.Order(
                                row.text("user"), RunRequest.Trigger.SCHEDULE, instance, params, row.flag("trusted")));
    }

    /** Whoever sees a claim can do this, so a server that dies after making one loses no tick. */
    private void launch(EntityId app, String instance, Document claim) throws IOException {
        List<Long> times = claim.get(OWED);
        Map<String, String> params = new LinkedHashMap<>(Schedule.of(claim).params());
        writes(app, claim).stream()
                .reduce((earlier, later) -> later)
                .ifPresent(last -> params.putIfAbsent(Parameters.TIME, last.logicalTime()));
        Launcher.Launch launch;
        try {
            launch = prepare(app, instance, claim, Parameters.withTime(params, Instant.ofEpochMilli(times.get(1))));
        } catch (NoSuchEntityException deleted) {
            remove(app, instance);
            return;
        }
        RunRecord run = new Launcher(service)
                .queue(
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
