package dev.weir.service.runs;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Dataset;
import dev.weir.api.io.SourceDefinition;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.StageData;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.task.TaskReport;
import dev.weir.service.catalog.CatalogEntries;
import dev.weir.service.history.RunDetails;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import dev.weir.service.store.Rows;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Listens to the engine during one attempt of a run, or one batch of a stream, and passes its events to the history, the catalog and the
 * watcher.
 */
final class RunAttemptListener implements RunListener {
    private final RunStore runs;
    private final RunRecord run;
    private final Lease lease;
    private final boolean isBatch;
    private volatile boolean rejected;
    private final RunListener watcher;
    private final CatalogEntries catalog;
    private final AtomicBoolean shown = new AtomicBoolean(true);
    private volatile @Nullable RunDetails details;
    private volatile Optional<SourceDefinition> rejectsReader = Optional.empty();
    private final AtomicReference<Phase> phase = new AtomicReference<>(Phase.RUNNING);
    private volatile Map<String, StageCounts> finalCounts = Map.of();

    private enum Phase {
        RUNNING,
        PUBLISHING,
        ACTING,
        GIVEN_UP
    }

    /** @param isBatch whether this is a batch of a stream, whose counts are recorded only once it is published */
    RunAttemptListener(
            RunStore runs, RunRecord run, Lease lease, RunListener watcher, CatalogEntries catalog, boolean isBatch) {
        this.runs = runs;
        this.run = run;
        this.lease = lease;
        this.watcher = watcher;
        this.catalog = catalog;
        this.isBatch = isBatch;
    }

    @Override
    public void note(String message) {
        watcher.note(message);
    }

    @Override
    public void planned(Pipeline pipeline, Plan plan) {
        details = new RunDetails(pipeline, plan);
        rejectsReader = pipeline.stages().stream()
                .filter(PlannedStage::isHandler)
                .findFirst()
                .flatMap(handler -> handler.usage().data())
                .flatMap(StageData::description)
                .flatMap(Dataset::reader);
        show();
        catalog.planned(pipeline, plan);
    }

    /** Queues an update of the run's progress. However often this is called, at most one such update is waiting for the store. */
    private void show() {
        if (!isBatch && shown.getAndSet(false)) {
            lease.note(now -> {
                shown.set(true);
                requireNonNull(details).showIn(now);
            });
        }
    }

    @Override
    public void leaves(RunLocations remains) throws IOException {
        lease.noteFirst(now -> now.leaves(remains));
    }

    @Override
    public void submitted(int job, String jobId, String link) {
        lease.noteNow(now -> now.submitted(job, jobId, link));
    }

    @Override
    public void progress(List<JobProgress> jobs) {
        watcher.progress(jobs);
        if (details != null && details.progress(jobs)) {
            show();
        }
    }

    @Override
    public void reported(int job, List<TaskReport> tasks) {
        if (tasks.stream().anyMatch(task -> task.fault() != null && task.fault().rejected())) {
            rejected = true;
        }
        if (details != null) {
            details.reported(job, tasks);
            show();
        }
    }

    @Override
    public void keptRejects(String path) {
        rejectsReader.ifPresent(reader -> {
            Map<String, Object> properties = new LinkedHashMap<>(reader.properties());
            properties.put("path", SourceDefinition.literal(path));
            lease.note(now -> now.keptRejects(new SourceDefinition(reader.type(), properties)));
        });
    }

    /** Records that publishing begins. It throws if another process has presumed the run dead, since that process may retry the run. */
    @Override
    public void publishing(Map<String, StageCounts> counts) throws IOException {
        if (!phase.compareAndSet(Phase.RUNNING, Phase.PUBLISHING)) {
            throw new UserException("The run was given up.");
        }
        RunDetails all = requireNonNull(details);
        List<Rows.Row> rows = new ArrayList<>(parts());
        rows.add(RunStore.part(run, RunStore.ENTRY, catalog.entry(counts).toDocument()));
        try {
            if (!lease.holds(lease.awaitIfHeld(rows, now -> now.beginPublishing(all.hasOnlyFiles())))) {
                throw new UserException("The run's lease ran out, and it was taken for dead.");
            }
        } catch (IOException e) {
            // No other process retries a command's run, so it can publish without the store.
            if (!run.request().trigger().isCommand()) {
                throw e;
            }
        }
        finalCounts = counts;
    }

    @Override
    public void committed() {
        try {
            lease.awaitIfHeld(List.of(), RunRecord::commit);
        } catch (IOException e) {
            note("Cannot record that the files are published: " + e.getMessage());
        }
    }

    @Override
    public void published() {
        phase.set(Phase.ACTING);
    }

    @Override
    public void finishedFor(String attempt) {
        try {
            Optional<RunRecord> earlier =
                    runs.find(run.namespace(), RunIds.runOf(attempt).orElse(attempt));
            if (earlier.isPresent()) {
                runs.entry(earlier.get()).ifPresent(catalog::enterLate);
            }
        } catch (IOException e) {
            note("The run " + attempt + " is published, but is not in the catalog: " + e.getMessage());
        }
    }

    boolean isWritingOutputs() {
        return phase.get() == Phase.PUBLISHING;
    }

    /**
     * Gives up an attempt of the run that will not stop, so that it can no longer publish, and returns its report. Returns empty if the
     * attempt is in the middle of publishing.
     */
    Optional<RunReport> giveUp() {
        if (phase.compareAndSet(Phase.RUNNING, Phase.GIVEN_UP)) {
            return Optional.of(new RunReport(
                    run.id(),
                    RunReport.Status.KILLED,
                    0,
                    Map.of(),
                    "The run did not stop when it was told to, and was given up. Nothing was written.",
                    false,
                    false,
                    false));
        }
        return phase.get() != Phase.ACTING
                ? Optional.empty()
                : Optional.of(new RunReport(
                        run.id(),
                        RunReport.Status.FAILED,
                        0,
                        finalCounts,
                        "The outputs are published, but an action did not end when the run was stopped or timed out. It may yet take effect, and none after it will.",
                        false,
                        true,
                        false));
    }

    /** Notes a batch in its stream's run. */
    Batches.Batch endBatch(RunReport report, Instant started) {
        RunDetails published = report.published() ? details : null;
        Duration took = Duration.between(started, Instant.now());
        lease.note(now -> {
            now.endBatch(
                    started,
                    took,
                    report.status() == RunReport.Status.FAILED,
                    published == null ? Map.of() : published.ofBatch());
            if (published != null) {
                published.addTo(now);
            }
        });
        return new Batches.Batch(report, rejected);
    }

    /** Returns the rows of the run's details that have not been written yet. */
    List<Rows.Row> parts() {
        return details == null || !finalCounts.isEmpty()
                ? List.of()
                : List.of(RunStore.part(run, RunStore.DETAILS, details.toDocument()));
    }
}
