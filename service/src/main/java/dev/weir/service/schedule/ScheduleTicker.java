package dev.weir.service.schedule;

import static dev.weir.service.schedule.Schedules.CAUSES;
import static dev.weir.service.schedule.Schedules.FIRED;
import static dev.weir.service.schedule.Schedules.GATHERED;
import static dev.weir.service.schedule.Schedules.HANDLED;
import static dev.weir.service.schedule.Schedules.NEXT;
import static dev.weir.service.schedule.Schedules.OWED;
import static dev.weir.service.schedule.Schedules.RUN;
import static dev.weir.service.schedule.Schedules.SCHEDULE;
import static dev.weir.service.schedule.Schedules.SEEN;
import static dev.weir.service.schedule.Schedules.WRITES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.validate.Datasets;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.metadata.lineage.DatasetWrites;
import dev.weir.service.catalog.Catalogs;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStatus;
import dev.weir.service.history.RunStore;
import dev.weir.service.runs.Launcher;
import dev.weir.service.store.Rows;
import dev.weir.values.convert.Casts;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Queues the runs of the schedules that are due. A server first claims a run in the schedule's row, and then stores the run, so several
 * servers queue it once between them. {@link Schedules} describes the row.
 */
public record ScheduleTicker(
        Rows rows,
        Schedules schedules,
        Launcher launcher,
        RunStore runs,
        Catalogs catalogs,
        PipelineEnvironment environment) {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduleTicker.class);
    private static final Pattern USES_TIME =
            Pattern.compile("(?i)\\$\\{run:time|\\bcurrent_timestamp\\b|\\bnow\\s*\\(");
    private static final Pattern USES_DATE = Pattern.compile("(?i)\\$\\{run:date|\\bcurrent_date\\b|\\btoday\\s*\\(");

    /** Queues a run for each schedule that is due. Other servers may be doing the same. */
    public void tick() throws IOException {
        for (Rows.Row row : rows.scan(List.of(SCHEDULE))) {
            EntityId app = EntityId.app(row.key().get(1), row.key().get(2));
            try {
                Document present = row.value();
                if (present.has(OWED)
                        || !Schedule.of(present).datasets().isEmpty()
                        || FileWatch.hasNews(present)
                        || isDue(present, Instant.now())) {
                    Optional<Document> claimed = rows.update(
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

    private static List<DatasetWrites.Write> writes(EntityId app, Document row) {
        return !row.has(WRITES)
                ? List.of()
                : row.documents(WRITES).stream()
                        .map(json -> DatasetWrites.Write.of(app.namespace(), json))
                        .toList();
    }

    /** Returns the lookup of datasets for a run. A run that was triggered by writes finds each dataset where those writes left it. */
    public Datasets datasetsFor(RunRecord run, Datasets current) throws IOException {
        RunRequest request = run.request();
        List<DatasetWrites.Write> writes = request.trigger() != RunRequest.Trigger.SCHEDULE
                ? List.of()
                : rows.get(Schedules.key(request.app(), request.instance()))
                        .filter(row -> row.text(RUN).equals(run.id()))
                        .map(row -> writes(request.app(), row))
                        .orElse(List.of());
        return writes.isEmpty()
                ? current
                : new WrittenDatasets(current, catalogs.get().metadata(), writes);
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
                && runs.find(app.namespace(), row.text(RUN))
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
        Schedules.setNext(row, timetableOf(row).after(tick.orElse(now)));
    }

    private void claimWrites(EntityId app, String instance, Document row, Instant now) throws IOException {
        PendingWrites pending = new PendingWrites(catalogs, runs, app);
        Map<String, Long> handled = Schedules.handled(row);
        WriteSets sets = new WriteSets(app, Schedules.gathered(row));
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
        Launcher.Launch launch = launcher.prepare(
                app, Schedules.orderOf(instance, row, Schedule.of(row).params()));
        String text = allText(app, launch.text());
        ZoneId zone = ZoneId.of(schedules.zone(launch));
        Function<String, Instant> instant =
                time -> (Instant) requireNonNull(Casts.ROUNDING.cast(Text.of(time), Type.TIMESTAMPTZ, zone));
        if (USES_TIME.matcher(text).find()) {
            return instant::apply;
        }
        return atLeastDate || USES_DATE.matcher(text).find()
                ? time -> LocalDate.ofInstant(instant.apply(time), zone)
                : time -> "";
    }

    /** Returns a pipeline's text followed by the text of the included stage files and SQL files that it carries. */
    private String allText(EntityId app, PipelineText pipeline) throws IOException {
        StringBuilder text = new StringBuilder(pipeline.text());
        for (Map.Entry<String, String> file : pipeline.files().entrySet()) {
            if (!file.getKey().matches("(?i).*\\.(py|pmml|xml)")
                    && !file.getValue().equals(PipelineText.MISSING_FILE)) {
                Optional<java.nio.file.Path> copy =
                        environment.storedFiles(app.namespace()).localCopy(file.getValue(), file.getKey());
                text.append(copy.isEmpty() ? "" : new String(Files.readAllBytes(copy.get()), UTF_8));
            }
        }
        return text.toString();
    }

    /** Queues a claimed run. Any server that sees the claim can do this, so no tick is lost if the claiming server dies. */
    private void launch(EntityId app, String instance, Document claim) throws IOException {
        List<Long> times = claim.get(OWED);
        Map<String, String> params = new LinkedHashMap<>(Schedule.of(claim).params());
        writes(app, claim).stream()
                .reduce((earlier, later) -> later)
                .ifPresent(last -> params.putIfAbsent(Parameters.TIME, last.logicalTime()));
        Launcher.Launch launch;
        try {
            launch = launcher.prepare(
                    app,
                    Schedules.orderOf(
                            instance, claim, Parameters.withTime(params, Instant.ofEpochMilli(times.get(1)))));
        } catch (NoSuchEntityException deleted) {
            schedules.remove(app, instance);
            return;
        }
        RunRecord run = launcher.queue(
                claim.text(RUN),
                Instant.ofEpochMilli(times.get(0)),
                launch,
                claim.has(CAUSES) ? claim.get(CAUSES) : List.of());
        Optional<Document> after = rows.update(Schedules.key(app, instance), row -> {
            row.filter(now -> now.text(RUN).equals(run.id()))
                    .ifPresent(now -> now.members().remove(OWED));
            return row;
        });
        if (after.isEmpty()) {
            // The schedule was removed in the meantime, when there was no run to cancel yet.
            runs.update(run, now -> {
                if (now.status() == RunStatus.PENDING) {
                    now.stop(claim.text("user"));
                }
            });
        }
    }
}
