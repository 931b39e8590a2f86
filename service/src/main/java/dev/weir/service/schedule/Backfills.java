package dev.weir.service.schedule;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.etl.run.RunIds;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.metadata.entity.NoSuchEntityException;
import dev.weir.service.apps.Apps;
import dev.weir.service.apps.Templates;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStatus;
import dev.weir.service.history.RunStore;
import dev.weir.service.request.Refusal;
import dev.weir.service.runs.Launcher;
import dev.weir.service.store.Rows;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs deployed pipelines for ranges of days, one day after another. A day that fails does not stop the later ones. A command runs the
 * days itself, or leaves them to a server.
 */
public record Backfills(Rows rows, Apps apps, Templates templates, Launcher launcher, RunStore runs) {
    private static final Logger LOG = LoggerFactory.getLogger(Backfills.class);
    private static final String BACKFILL = "backfill";

    /** The kind of row that lists the backfills which a server must advance. */
    private static final String OPEN = "backfill-open";

    private static final String WAITING = "WAITING";

    /** How many ended backfills are kept for each app. It is also the most that an app can have under way. */
    private static final int KEPT = 20;

    private static List<String> key(String kind, EntityId app, String id) {
        return List.of(kind, app.namespace(), app.name(), id);
    }

    /** @param queued whether a server is to run the backfill, instead of the calling command */
    public Backfill create(EntityId app, Launcher.Order order, LocalDate from, LocalDate to, boolean queued)
            throws IOException {
        Backfill backfill = Backfill.of(app, order, from, to);

        templates.checked(app, apps.get(app), order.params());
        launcher.requireConnections(launcher.prepare(app, backfill.orderFor(from, order.trigger())));
        List<Backfill> earlier = list(app);
        if (earlier.stream().filter(each -> each.row().flag(Backfill.QUEUED)).count() >= KEPT) {
            throw new RejectedExecutionException("At most " + KEPT + " backfills of an app can be under way.");
        }
        rows.delete(earlier.stream()
                .filter(each -> !each.row().flag(Backfill.QUEUED))
                .skip(KEPT)
                .map(each -> key(BACKFILL, app, each.id()))
                .toList());
        rows.create(key(BACKFILL, app, backfill.id()), backfill.row());
        return queued ? queue(backfill) : backfill;
    }

    private Backfill queue(Backfill backfill) throws IOException {
        Backfill queued = update(backfill, now -> now.row().with(Backfill.QUEUED, true));
        rows.put(List.of(new Rows.Row(
                key(OPEN, backfill.app(), backfill.id()), new Document().with("since", System.nanoTime()))));
        return queued;
    }

    /** Returns an app's backfills, newest first. */
    public List<Backfill> list(EntityId app) throws IOException {
        return rows.scan(List.of(BACKFILL, app.namespace(), app.name())).stream()
                .map(row -> new Backfill(app, row.value()))
                .sorted(Comparator.comparing(Backfill::id).reversed())
                .toList();
    }

    public Backfill get(EntityId app, String id) throws IOException {
        return new Backfill(app, rows.get(key(BACKFILL, app, id)).orElseThrow(() -> noSuch(app, id)));
    }

    private static NoSuchEntityException noSuch(EntityId app, String id) {
        return new NoSuchEntityException(
                "The app " + app.name() + " has no backfill " + Values.describe(Text.lenient(id)) + ".");
    }

    private interface Step {
        void apply(Backfill backfill) throws IOException;
    }

    private Backfill update(Backfill backfill, Step step) throws IOException {
        return new Backfill(
                backfill.app(),
                rows.update(key(BACKFILL, backfill.app(), backfill.id()), row -> {
                            step.apply(new Backfill(
                                    backfill.app(), row.orElseThrow(() -> noSuch(backfill.app(), backfill.id()))));
                            return row;
                        })
                        .orElseThrow());
    }

    /** Returns the status of each day's run, by day. A run that the history no longer has is {@code UNKNOWN}. */
    private Map<String, String> statuses(Backfill backfill) throws IOException {
        Map<String, String> statuses = new TreeMap<>();
        for (Map.Entry<String, String> day : backfill.days().entrySet()) {
            boolean isOwed = backfill.row().has(Backfill.OWED)
                    && day.getValue().equals(backfill.row().text(Backfill.CURRENT));
            statuses.put(
                    day.getKey(),
                    day.getValue().isEmpty()
                            ? WAITING
                            : runs.find(backfill.app().namespace(), day.getValue())
                                    .map(run -> run.status().name())
                                    .orElse(isOwed ? RunStatus.PENDING.name() : "UNKNOWN"));
        }
        return statuses;
    }

    /** Returns the backfill with the state of each day, as the REST API shows it. */
    public Map<String, Object> describe(Backfill backfill) throws IOException {
        Map<String, String> statuses = statuses(backfill);
        TreeMap<String, String> days = backfill.days();
        return new Document()
                .with("id", backfill.id())
                .with("instance", backfill.row().text("instance"))
                .with("params", backfill.row().get("params"))
                .with("from", days.firstKey())
                .with("to", days.lastKey())
                .with("queued", backfill.row().flag(Backfill.QUEUED))
                .with(
                        "days",
                        days.entrySet().stream()
                                .map(day -> new Document()
                                        .with("day", day.getKey())
                                        .with("status", requireNonNull(statuses.get(day.getKey())))
                                        .with("runId", day.getValue())
                                        .members())
                                .toList())
                .members();
    }

    /** Makes the days that failed or were stopped wait for a run again. The backfill keeps its parameters and the user who gave them. */
    public Backfill retry(Backfill backfill, boolean queued) throws IOException {
        Backfill reset = update(backfill, now -> {
            if (!queued && now.row().flag(Backfill.QUEUED)) {
                throw Refusal.conflict("A server is running that backfill. Stop it first, or add --queue.");
            }
            statuses(now).forEach((day, status) -> {
                if (status.equals(RunStatus.FAILED.name()) || status.equals(RunStatus.KILLED.name())) {
                    now.setRun(day, "");
                }
            });
        });
        return queued ? queue(reset) : reset;
    }

    /** Stops the backfill's current run, and leaves its other days waiting. */
    public Backfill stop(Backfill backfill, String user) throws IOException {
        Backfill stopped = update(backfill, now -> now.row().with(Backfill.QUEUED, false));
        Optional<RunRecord> run =
                runs.find(backfill.app().namespace(), stopped.row().text(Backfill.CURRENT));
        if (run.isPresent()) {
            runs.update(run.get(), now -> now.stop(user));
        }
        return stopped;
    }

    public void deleteAll(EntityId app) throws IOException {
        rows.deleteAll(List.of(BACKFILL, app.namespace(), app.name()));
        rows.deleteAll(List.of(OPEN, app.namespace(), app.name()));
    }

    /** Prepares the run of one day, with the app as it is now. Once a day has succeeded, the other days add to its rejects. */
    public Launcher.Launch launchFor(Backfill backfill, LocalDate day, RunRequest.Trigger trigger) throws IOException {
        Launcher.Launch launch = launcher.prepare(backfill.app(), backfill.orderFor(day, trigger));
        for (String run : backfill.days().values()) {
            if (!run.isEmpty()
                    && runs.find(backfill.app().namespace(), run)
                            .filter(found -> found.status() == RunStatus.SUCCEEDED)
                            .isPresent()) {
                return launch.following(day.minusDays(1));
            }
        }
        return launch;
    }

    /** Notes the run that a command has made for a day. */
    public Backfill started(Backfill backfill, LocalDate day, String run) throws IOException {
        return update(backfill, now -> {
            if (!now.nextDay().equals(Optional.of(day)) || now.row().flag(Backfill.QUEUED)) {
                throw new UserException("Another process has gone on with the backfill " + now.id() + ".");
            }
            now.setRun(day.toString(), run);
            now.row().with(Backfill.CURRENT, run);
        });
    }

    /** Starts the next day of each queued backfill whose last run has ended. Other servers may be doing the same. */
    public void tick() throws IOException {
        for (Rows.Row open : rows.scan(List.of(OPEN))) {
            EntityId app = EntityId.app(open.key().get(1), open.key().get(2));
            try {
                Backfill backfill = update(get(app, open.key().get(3)), this::claim);
                if (backfill.row().has(Backfill.OWED)) {
                    launch(backfill);
                } else if (!backfill.row().flag(Backfill.QUEUED)) {
                    // The backfill stays listed if it has been queued again in the meantime.
                    rows.update(
                            open.key(),
                            now -> now.filter(latest ->
                                    latest.number("since") != open.value().number("since")));
                }
            } catch (NoSuchEntityException deleted) {
                rows.delete(List.of(open.key(), key(BACKFILL, app, open.key().get(3))));
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot go on with a backfill of {}", app, e);
            }
        }
    }

    private void claim(Backfill backfill) throws IOException {
        Document row = backfill.row();
        if (row.flag(Backfill.QUEUED)
                && !row.has(Backfill.OWED)
                && runs.find(backfill.app().namespace(), row.text(Backfill.CURRENT))
                        .map(run -> run.status().hasEnded())
                        .orElse(true)) {
            Instant now = Instant.now();
            backfill.nextDay()
                    .ifPresentOrElse(
                            day -> {
                                row.with(Backfill.CURRENT, RunIds.at(now)).with(Backfill.OWED, now.toEpochMilli());
                                backfill.setRun(day.toString(), row.text(Backfill.CURRENT));
                            },
                            () -> row.with(Backfill.QUEUED, false));
        }
    }

    /** Queues the run of a claimed day. Any server that sees the claim can do this, so no day is lost if the claiming server dies. */
    private void launch(Backfill claimed) throws IOException {
        String run = claimed.row().text(Backfill.CURRENT);
        LocalDate day = claimed.days().entrySet().stream()
                .filter(each -> each.getValue().equals(run))
                .map(each -> LocalDate.parse(each.getKey()))
                .findFirst()
                .orElse(null);
        if (day != null) {
            launcher.queue(
                    run,
                    Instant.ofEpochMilli(claimed.row().number(Backfill.OWED)),
                    launchFor(claimed, day, RunRequest.Trigger.REQUEST),
                    List.of());
        }
        update(claimed, now -> {
            if (now.row().text(Backfill.CURRENT).equals(run)) {
                now.row().members().remove(Backfill.OWED);
            }
        });
    }
}
