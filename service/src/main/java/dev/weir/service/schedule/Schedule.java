package dev.weir.service.schedule;

import dev.weir.api.UserException;
import dev.weir.etl.config.Durations;
import dev.weir.metadata.entity.Document;
import dev.weir.values.Names;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * When an app or an instance runs: by one of cron, an interval, writes to datasets, and files that arrive. The others are empty.
 *
 * @param zone the time zone that a cron expression and a deadline are read in
 * @param all whether it waits until each of the datasets has been written for one logical time
 * @param files a path or a glob. With cron or an interval, each tick waits until something is there
 * @param catchUp whether each missed tick gets a run, and not only the last
 * @param deadline a time of day or a cron expression, at which the recipients are notified if a run has not started or not ended
 */
public record Schedule(
        String cron,
        String zone,
        String every,
        List<String> datasets,
        boolean all,
        String files,
        boolean catchUp,
        String deadline,
        Map<String, String> params) {
    private static final int MAX_DATASETS = 100;
    private static final int MAX_CRON_CHARACTERS = 500;

    /** @throws UserException if the settings are invalid or contradict each other */
    public Schedule {
        boolean byClock = !cron.isEmpty() || !every.isEmpty();
        if (Stream.of(cron.isEmpty(), every.isEmpty(), datasets.isEmpty(), files.isEmpty() || byClock)
                        .filter(empty -> !empty)
                        .count()
                != 1) {
            throw new UserException(
                    "A schedule has one of cron, every and datasets, or else files. Files can also go with cron or every.");
        } else if (!every.isEmpty()
                && Durations.parse(every).filter(step -> step.toSeconds() >= 1).isEmpty()) {
            throw new UserException("\"every\" needs " + Durations.RULE + ", and at least 1s.");
        } else if (!zone.isEmpty() && cron.isEmpty() && deadline.isEmpty()) {
            throw new UserException("Only a cron schedule, or one with a deadline, has a zone.");
        } else if ((all && datasets.isEmpty()) || (catchUp && !byClock)) {
            throw new UserException(
                    catchUp && !byClock
                            ? "Only a schedule of cron or every has ticks to catch up."
                            : "Only a schedule of datasets can wait for all of them.");
        } else if (datasets.size() > MAX_DATASETS
                || !datasets.stream().allMatch(Names::isValid)
                || cron.length() > MAX_CRON_CHARACTERS
                || deadline.length() > MAX_CRON_CHARACTERS) {
            throw new UserException("A schedule has at most " + MAX_DATASETS + " names of datasets, or "
                    + MAX_CRON_CHARACTERS + " characters of cron.");
        }
    }

    boolean isByClock() {
        return !cron.isEmpty() || !every.isEmpty();
    }

    boolean needsZone() {
        return zone.isEmpty() && !(cron.isEmpty() && deadline.isEmpty());
    }

    Schedule with(String otherZone, Map<String, String> otherParams) {
        return new Schedule(cron, otherZone, every, datasets, all, files, catchUp, deadline, otherParams);
    }

    /** @param set when the schedule was set, which is the time that an interval counts from */
    Timetable timetable(Instant set) {
        return !cron.isEmpty()
                ? new Cron(cron, zoneId())
                : !every.isEmpty()
                        ? new Timetable.Every(Durations.parse(every).orElseThrow(), set)
                        : time -> Optional.empty();
    }

    Timetable deadlines() {
        return deadline.isEmpty()
                ? time -> Optional.empty()
                : new Cron(deadline.replaceFirst("^0?([0-9]{1,2}):0?([0-9]{1,2})$", "$2 $1 * * *"), zoneId());
    }

    private ZoneId zoneId() {
        try {
            return ZoneId.of(zone);
        } catch (DateTimeException e) {
            throw new UserException("\"" + zone + "\" is no time zone. Write one such as Europe/Paris.", e);
        }
    }

    /** Returns the schedule in the form in which a user gives it, without the settings that are empty. */
    public Document toDocument() {
        Document json = new Document()
                .with("cron", cron)
                .with("zone", zone)
                .with("every", every)
                .with("datasets", datasets)
                .with("all", all)
                .with("files", files)
                .with("catchUp", catchUp)
                .with("deadline", deadline)
                .with("params", params);
        json.members().values().removeIf(List.of("", List.of(), Map.of(), false)::contains);
        return json;
    }

    static Schedule of(Document json) {
        return new Schedule(
                json.text("cron"),
                json.text("zone"),
                json.text("every"),
                json.has("datasets") ? json.get("datasets") : List.of(),
                json.flag("all"),
                json.text("files"),
                json.flag("catchUp"),
                json.text("deadline"),
                json.has("params") ? json.get("params") : Map.of());
    }

    @Override
    public String toString() {
        return !cron.isEmpty()
                ? cron + " " + zone
                : !every.isEmpty()
                        ? "every " + every
                        : !files.isEmpty()
                                ? "when files arrive"
                                : "after " + String.join(all ? " and " : ", ", datasets);
    }
}
