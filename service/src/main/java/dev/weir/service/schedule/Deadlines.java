package dev.weir.service.schedule;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Recipient;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.text.Problems;
import dev.weir.metadata.entity.Document;
import dev.weir.metadata.entity.EntityId;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import dev.weir.service.notify.Notifier;
import dev.weir.service.runs.Launcher;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a pipeline's recipients when its schedule's run has not come, or has not ended, by a deadline. */
public record Deadlines(
        Rows rows, Launcher launcher, RunStore runs, PipelineEnvironment environment, Notifier notifier) {
    static final String DUE = "deadlineAt";

    private static final Logger LOG = LoggerFactory.getLogger(Deadlines.class);

    /** Checks the deadlines that have passed. Of several servers, the one that advances the row to its next deadline sends the notice. */
    public void tick() throws IOException {
        for (Rows.Row row : rows.scan(List.of(Schedules.SCHEDULE))) {
            Instant now = Instant.now();
            if (row.value().has(DUE) && row.value().number(DUE) <= now.toEpochMilli()) {
                try {
                    check(row, now);
                } catch (IOException | RuntimeException e) {
                    LOG.warn("Cannot check the deadline of {}", row.key().get(2), e);
                }
            }
        }
    }

    private void check(Rows.Row row, Instant now) throws IOException {
        EntityId app = EntityId.app(row.key().get(1), row.key().get(2));
        Schedule schedule = Schedule.of(row.value());
        long due = row.value().number(DUE);
        Optional<String> reason = lateness(app, row.value(), due);
        String claim = UUID.randomUUID().toString();
        boolean isClaimed = rows.update(
                        row.key(),
                        present -> present.map(latest -> latest.number(DUE) != due
                                ? latest
                                : latest.with(
                                                DUE,
                                                schedule.deadlines()
                                                        .after(now)
                                                        .map(Instant::toEpochMilli)
                                                        .orElse(Long.MAX_VALUE))
                                        .with("claim", claim)
                                        .with(
                                                Schedules.FIRED,
                                                !latest.text(Schedules.RUN)
                                                        .equals(row.value().text(Schedules.RUN)))))
                .filter(latest -> latest.text("claim").equals(claim))
                .isPresent();
        if (isClaimed && reason.isPresent()) {
            String message = reason.get() + " by the deadline of " + Instant.ofEpochMilli(due) + ".";
            LOG.warn("{}: {}", app, message);
            Launcher.Launch launch =
                    launcher.prepare(app, Schedules.orderOf(row.key().get(3), row.value(), schedule.params()));
            List<Recipient> recipients = PipelineFile.read(
                            launch.request().params(),
                            environment.configuration(
                                    app.namespace(), launch.request().trusted()),
                            new Problems(launch.text()))
                    .map(PipelineFile::recipients)
                    .orElse(List.of());
            notifier.to(recipients).sendLate(app, row.key().get(3), message, LOG::warn);
        }
    }

    /**
     * Returns why the schedule is late, or empty if it is not. A run that began after the deadline is late only if it is for an earlier
     * tick.
     */
    private Optional<String> lateness(EntityId app, Document row, long deadline) throws IOException {
        Optional<RunRecord> last = runs.find(app.namespace(), row.text(Schedules.RUN));
        boolean byClock = Schedule.of(row).isByClock();
        if (last.filter(run -> !run.status().hasEnded()
                        && (run.created().toEpochMilli() < deadline
                                || (byClock
                                        && Instant.parse(requireNonNull(run.request()
                                                                .params()
                                                                .get(Parameters.TIME)))
                                                        .toEpochMilli()
                                                < deadline)))
                .isPresent()) {
            return Optional.of("The run " + last.get().id() + " has not ended");
        }
        return Optional.of("No run has come")
                .filter(reason -> byClock
                        ? ScheduleTicker.isDue(row, Instant.ofEpochMilli(deadline - 1))
                        : !row.flag(Schedules.FIRED));
    }
}
