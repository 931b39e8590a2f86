package dev.weir.service.schedule;

import dev.weir.api.UserException;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.run.RunIds;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.history.RunRequest;
import dev.weir.service.runs.Launcher;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The runs of one app or instance for a range of days, as they are stored. A row holds:
 *
 * <pre>
 * id, instance, params, again   what was asked for
 * user, trusted                 who last asked
 * days                          each day's latest run, or empty text while it waits
 * current, owed                 the run that was started last and, until it has been stored, when
 * queued                        whether a server is to go on with it
 * </pre>
 */
public record Backfill(EntityId app, Document row) {
    static final String CURRENT = "current";
    static final String OWED = "owed";
    static final String QUEUED = "queued";

    private static final int MOST_DAYS = 3660;

    /** @param order the order for each day's run. Only the logical time differs between the days */
    static Backfill of(EntityId app, Launcher.Order order, LocalDate from, LocalDate to) {
        if (from.isAfter(to) || ChronoUnit.DAYS.between(from, to) >= MOST_DAYS) {
            throw new UserException("A backfill has its earlier day first, and at most " + MOST_DAYS + " days.");
        } else if (order.params().keySet().stream().anyMatch(name -> name.startsWith("run:"))) {
            throw new UserException("A backfill gives each run its time, and replays nothing.");
        }
        Map<String, String> days = new TreeMap<>();
        from.datesUntil(to.plusDays(1)).forEach(day -> days.put(day.toString(), ""));
        return new Backfill(
                app,
                new Document()
                        .with("id", RunIds.at(Instant.now()))
                        .with("instance", order.instance())
                        .with("params", order.params())
                        .with("again", order.again())
                        .with("user", order.user())
                        .with("trusted", order.trusted())
                        .with("days", days));
    }

    public String id() {
        return row.text("id");
    }

    /** Returns the id of each day's latest run, in order of day. The id is empty for a day that is waiting. */
    TreeMap<String, String> days() {
        return new TreeMap<>(row.<Map<String, String>>get("days"));
    }

    void setRun(String day, String run) {
        Map<String, String> days = days();
        days.put(day, run);
        row.with("days", days);
    }

    public Optional<LocalDate> nextDay() {
        return days().entrySet().stream()
                .filter(day -> day.getValue().isEmpty())
                .findFirst()
                .map(day -> LocalDate.parse(day.getKey()));
    }

    Launcher.Order orderFor(LocalDate day, RunRequest.Trigger trigger) {
        Map<String, String> params = new LinkedHashMap<>(row.<Map<String, String>>get("params"));
        params.put(Parameters.TIME, day.toString());
        return new Launcher.Order(
                row.text("user"), trigger, row.text("instance"), params, row.flag("trusted"), row.flag("again"));
    }
}
