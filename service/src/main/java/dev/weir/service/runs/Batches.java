package dev.weir.service.runs;

import dev.weir.etl.config.Durations;
import dev.weir.etl.file.Settings;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.task.StageCounts;
import dev.weir.metadata.description.RunEntry;
import dev.weir.service.catalog.CatalogEntries;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a stream: one batch after another, until it is stopped or keeps failing. */
public final class Batches {
    /** The property that sets how many batches a stream runs before it ends by itself. */
    public static final String MOST = "weir.stream.batches";

    /** The default number of restarts in a row after failed batches. The waits between them double, and add up to more than an hour. */
    private static final int RESTARTS = 20;

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** How often a stream's batches are recorded in the catalog. Not every batch is, because each entry adds a version to its history. */
    private static final Duration CATALOG_PERIOD = Duration.ofMinutes(5);

    private final Owner owner;
    private final Duration every;
    private final Optional<Settings.Retries> retries;
    private final CatalogEntries catalog;
    private final Map<String, StageCounts> totals = new LinkedHashMap<>();
    private int jobs;

    /** The entry of the last published batch, until the catalog has been given it. */
    private @Nullable RunEntry unentered;

    private Instant entered = Instant.EPOCH;

    /** The services that the owner of the run provides to the loop of batches. */
    interface Owner {
        /** @param restart the wait before another process goes on, should this one die */
        Batch runBatch(Duration restart) throws IOException;

        /** Waits, and says whether the run has been told to stop. */
        boolean awaitStop(Duration most) throws IOException;

        void warn(String message);
    }

    /** @param rejected whether the batch failed on a rejected record that no stage handles, which would fail it again */
    record Batch(RunReport report, boolean rejected) {}

    Batches(Owner owner, Duration every, Optional<Settings.Retries> retries, CatalogEntries catalog) {
        this.owner = owner;
        this.every = every;
        this.retries = retries;
        this.catalog = catalog;
    }

    /** Runs batches until the stream ends. Returns a report of how it ended, with the total counts of all published batches. */
    RunReport run(long most) throws IOException {
        int failures = 0;
        for (long done = 0; ; ) {
            long started = System.nanoTime();
            Duration restart = retries.map(Settings.Retries::delay)
                    .orElse(Collections.min(
                            List.of(LONGEST_WAIT, Duration.ofSeconds(1L << Math.min(failures, RESTARTS)))));
            Batch batch = owner.runBatch(restart);
            RunReport report = batch.report();
            add(report);
            boolean failed = report.status() == RunReport.Status.FAILED;
            failures = failed ? failures + 1 : 0;
            done += report.status() == RunReport.Status.SUCCEEDED ? 1 : 0;
            boolean hopeless = batch.rejected()
                    || (report.invalid() && !report.repeatable())
                    || failures > retries.map(Settings.Retries::count).orElse((long) RESTARTS);
            if (failed ? hopeless : done == most) {
                return end(
                        report.status(),
                        report.failure().replace("Nothing was written.", "That batch wrote nothing."),
                        report.invalid() && totals.isEmpty());
            } else if (failed) {
                owner.warn(report.failure() + "\nThe stream restarts in " + Durations.show(restart) + ".");
            }
            if (owner.awaitStop(failed ? restart : every.minusNanos(System.nanoTime() - started))) {
                return end(
                        RunReport.Status.KILLED,
                        "The stream was stopped. Its next run goes on from its last published batch.",
                        false);
            }
        }
    }

    private void add(RunReport report) {
        if (report.published()) {
            report.stages()
                    .forEach((stage, counts) -> totals.computeIfAbsent(stage, first -> new StageCounts())
                            .add(counts));
            jobs = report.jobs();
            RunEntry entry = catalog.entry(totals);
            if (unentered != null && quarterHourOf(unentered) != quarterHourOf(entry)) {
                // A day may have ended, in some zone, and a schedule that waits for the dataset must hear of that day's
                // last batches.
                catalog.enterLate(unentered);
            }
            unentered = entry;
        }
        if (unentered != null && entered.plus(CATALOG_PERIOD).isBefore(Instant.now())) {
            catalog.enterLate(unentered);
            entered = Instant.now();
            unentered = null;
        }
    }

    private static long quarterHourOf(RunEntry batch) {
        return Instant.parse(batch.logicalTime()).getEpochSecond()
                / Duration.ofMinutes(15).toSeconds();
    }

    private RunReport end(RunReport.Status status, String failure, boolean invalid) {
        RunReport report = new RunReport("", status, jobs, totals, failure, invalid, unentered != null, false);
        catalog.ended(report);
        return report;
    }
}
