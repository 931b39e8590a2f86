package dev.weir.service.runs;

import dev.weir.etl.config.Durations;
import dev.weir.etl.driver.Run;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.file.Recipient;
import dev.weir.etl.file.Settings;
import dev.weir.etl.file.Trigger;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.security.Identity;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import dev.weir.service.catalog.CatalogEntries;
import dev.weir.service.history.RunLog;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStatus;
import dev.weir.service.history.RunStore;
import dev.weir.service.notify.Notices;
import dev.weir.service.store.Rows;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A run that this process owns, from its claim to its final notices. It manages the run's retries, its timeout and its history record. */
public final class OwnedRun {
    private static final Logger LOG = LoggerFactory.getLogger(OwnedRun.class);

    private final RunReporting reporting;
    private final RunRecord run;
    private final PipelineText text;
    private final Validator validator;
    private final RunListener watcher;
    private final Secrets secrets;
    private final Settings settings;
    private final Notices notices;

    private final RunLog log;
    private final Lease lease;

    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile String stopReason = "";
    private volatile boolean handingBack;
    private String resumed = "";
    private final Optional<Trigger> trigger;
    private final RunListener logged;
    private Semaphore turns = new Semaphore(1);

    /** A pipeline as it is to be run, read as far as its settings and recipients. */
    record Work(PipelineText text, Validator validator, Secrets secrets, Optional<PipelineFile> file) {
        static Work of(PipelineText text, Validator validator, Secrets secrets) throws IOException {
            return new Work(
                    text,
                    validator,
                    secrets,
                    PipelineFile.read(validator.parameters(), validator.configuration(), new Problems(text, secrets)));
        }

        List<Recipient> recipients() {
            return file.map(PipelineFile::recipients).orElse(List.of());
        }
    }

    /** @param creation stores the run before any other write, or is null if the run is in the store already */
    OwnedRun(
            RunReporting reporting,
            RunRecord run,
            String owner,
            Work work,
            RunListener watcher,
            Lease.@Nullable Work creation) {
        this.reporting = reporting;
        this.run = run;
        this.text = work.text();
        this.validator = work.validator();
        this.watcher = watcher;
        this.secrets = work.secrets();
        this.settings = work.file().map(PipelineFile::settings).orElse(Settings.DEFAULTS);
        this.notices = reporting.notifier().to(work.recipients());
        this.log = new RunLog(run, settings.logLevel(), secrets);
        this.trigger = work.file().flatMap(PipelineFile::trigger);
        this.logged = new LoggingListener(log, secrets, watcher);
        this.lease = new Lease(reporting.runs(), run, owner, reporting.leaseLength(), log, creation);
    }

    /** Makes this run resume the given failed run. A resumed run is not retried. */
    OwnedRun resuming(String runId) {
        resumed = runId;
        return this;
    }

    /** Returns whether the run is a stream, which runs one batch after another. Resuming a stream only finishes its last batch. */
    boolean isStream() {
        return trigger.isPresent()
                && resumed.isEmpty()
                && !validator.parameters().containsKey(Parameters.REPLAY);
    }

    /** Makes each batch of a stream wait for a permit from the given semaphore. */
    void takeTurns(Semaphore shared) {
        turns = shared;
    }

    public String id() {
        return run.id();
    }

    /** Returns the secrets that the run has used so far, so that other logs can hide them. */
    public Secrets secrets() {
        return secrets;
    }

    /** Stops the run for good. Any thread may call this. If publishing has begun, it is finished first. */
    public void stop(String reason) {
        if (stopped.getCount() > 0) {
            stopReason = reason;
            stopped.countDown();
        }
    }

    /** Stops the run and requeues it, so that another server, or this one after a restart, runs it from the start. */
    void handBack() {
        handingBack = stopped.getCount() > 0;
        stop("The server was stopped.");
    }

    /** Executes the run. A failure of the pipeline is returned in the report, and is not thrown. */
    public RunReport execute() throws IOException {
        reporting.catalogs().openSoon();
        lease.keep(this::stop);
        ExecutorService sender = Executors.newSingleThreadExecutor(Threads.named("weir-notices"));
        try (lease;
                Closeable unused = log.capture()) {
            CompletableFuture<Void> told =
                    run.attempt() > 1 || notices.recipients().isEmpty()
                            ? CompletableFuture.completedFuture(null)
                            : CompletableFuture.runAsync(() -> notices.send(run, this::warn), sender);
            Ending ending = isStream() ? new Ending(runBatches(), List.of(), Optional.empty()) : runAttempts();
            RunReport report = ending.report();
            if (ending.retry().isPresent()) {
                requeue(
                        ending.parts(),
                        now -> now.requeue(Instant.now().plus(ending.retry().get()), report.failure()));
            } else if (handingBack && report.status() == RunReport.Status.KILLED) {
                log.add(Settings.LogLevel.WARN, "The server was stopped, so the run waits for the next.");
                requeue(ending.parts(), RunRecord::handBack);
            } else {
                told.join();
                end(report, ending.parts());
            }
            return report;
        } finally {
            sender.shutdown();
        }
    }

    /**
     * @param parts the rows of the run's details that have not been written yet
     * @param retry the wait before a server retries the run, or empty if it is not to be retried
     */
    private record Ending(RunReport report, List<Rows.Row> parts, Optional<Duration> retry) {}

    private CatalogEntries catalog() {
        return new CatalogEntries(
                run.id(),
                run.request().app(),
                run.request().actor(),
                reporting.catalogs(),
                validator.plugins(),
                logged::note);
    }

    private Ending runAttempts() throws IOException {
        for (int number = run.attempt(); ; number++) {
            int attempt = number;
            Optional<Duration> retry = settings.retries()
                    .filter(retries -> resumed.isEmpty() && attempt - run.handedBack() <= retries.count())
                    .map(Settings.Retries::delay);
            lease.noteFirst(now -> now.beginAttempt(attempt, retry));
            log.add(
                    Settings.LogLevel.INFO,
                    number == 1 ? "The run has started." : "Attempt " + number + " has started.");
            CatalogEntries catalog = catalog();
            RunAttemptListener listener = new RunAttemptListener(reporting.runs(), run, lease, logged, catalog, false);
            // Each attempt of the run has its own folders, since an earlier attempt that was presumed dead may still be
            // writing.
            RunReport report = attempt(RunIds.ofAttempt(run.id(), number), validator, listener);
            catalog.ended(report);
            if (!report.repeatable() || retry.isEmpty() || stopped.getCount() == 0) {
                return new Ending(report, listener.parts(), Optional.empty());
            }
            warn(report.failure() + "\nTrying again in " + Durations.show(retry.get()) + ".");
            if (!run.request().trigger().isCommand()) {
                return new Ending(report, listener.parts(), retry);
            } else if (awaitStop(retry.get())) {
                return new Ending(
                        report.as(
                                RunReport.Status.KILLED,
                                "The run was stopped while it waited to try again. Nothing was written.",
                                false),
                        listener.parts(),
                        Optional.empty());
            }
        }
    }

    private RunReport runBatches() throws IOException {
        log.add(Settings.LogLevel.INFO, "The stream has started.");
        CatalogEntries catalog = catalog();
        // Each batch has a logical time of its own.
        Map<String, String> parameters = new LinkedHashMap<>(validator.parameters());
        parameters.remove(Parameters.TIME);
        Validator untimed =
                new Validator(parameters, validator.plugins(), validator.datasets(), validator.configuration());
        Batches.Owner owner = new Batches.Owner() {
            @Override
            public Batches.Batch runBatch(Duration restart) throws IOException {
                boolean taken = false;
                // A stream that has been told to stop needs no permit, since its batch ends at once.
                while (!taken && stopped.getCount() > 0) {
                    taken = takeTurn();
                }
                try {
                    Instant started = Instant.now();
                    lease.note(now -> now.beginBatch(restart));
                    RunAttemptListener listener =
                            new RunAttemptListener(reporting.runs(), run, lease, logged, catalog, true);
                    return listener.endBatch(attempt(RunIds.at(started), untimed, listener), started);
                } finally {
                    turns.release(taken ? 1 : 0);
                }
            }

            @Override
            public boolean awaitStop(Duration most) throws IOException {
                return OwnedRun.this.awaitStop(most);
            }

            @Override
            public void warn(String message) {
                OwnedRun.this.warn(message);
            }
        };
        return new Batches(owner, trigger.orElseThrow().every(), settings.retries(), catalog)
                .run(validator.configuration().getLong(Batches.MOST, -1))
                .withId(run.id());
    }

    private boolean takeTurn() throws InterruptedIOException {
        try {
            return turns.tryAcquire(1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted between batches");
        }
    }

    private void warn(String message) {
        log.add(Settings.LogLevel.WARN, message);
        watcher.note(secrets.hide(message));
    }

    private boolean awaitStop(Duration most) throws InterruptedIOException {
        try {
            return stopped.await(most.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted between attempts");
        }
    }

    private RunReport attempt(String id, Validator planner, RunAttemptListener listener) throws IOException {
        Run engine = new Run(id, Instant.now().truncatedTo(ChronoUnit.MILLIS), text, planner, secrets, listener);
        RunReport report = new Supervisor(
                        engine.resuming(resumed).with(run.request().options()),
                        Identity.of(settings.applyTo(validator.configuration())),
                        listener,
                        reporting.leaseLength().multipliedBy(2))
                .run(taken -> stopped.getCount() == 0
                        || settings.timeout()
                                .filter(limit -> taken.compareTo(limit) > 0)
                                .isPresent())
                .withId(run.id());
        if (report.status() == RunReport.Status.KILLED && stopped.getCount() > 0) {
            report = report.as(
                    RunReport.Status.FAILED,
                    "The run was stopped at its timeout of "
                            + Durations.show(settings.timeout().orElseThrow()) + ". Nothing was written.",
                    true);
        } else if (report.status() == RunReport.Status.KILLED && !stopReason.isEmpty()) {
            report = report.as(RunReport.Status.KILLED, report.failure() + " " + stopReason, false);
        }
        return report;
    }

    /** Puts the run back in the queue. It takes up no concurrency slot while it waits, and the wait survives the end of this process. */
    private void requeue(List<Rows.Row> parts, RunStore.Step step) throws IOException {
        lease.awaitIfHeld(parts, now -> {
            step.apply(now);
            if (now.isAskedToStop()) {
                now.stop("");
            }
        });
    }

    private void end(RunReport report, List<Rows.Row> parts) {
        RunStatus status = RunStatus.valueOf(report.status().name());
        String failure = report.failure();
        log.add(
                status == RunStatus.SUCCEEDED ? Settings.LogLevel.INFO : Settings.LogLevel.ERROR,
                status == RunStatus.SUCCEEDED ? "The run succeeded." : failure);
        RunRecord ended;
        try {
            // If the run was presumed dead but has published anyway, its real outcome replaces the one that was
            // recorded for it.
            ended = lease.await(parts, now -> {
                if (lease.holds(now) || (report.published() && !isStream())) {
                    now.end(status, failure);
                }
            });
        } catch (IOException e) {
            LOG.warn("Cannot record the end of the run", e);
            warn("The run's end is not in the history. "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            RunRecord unstored = RunRecord.pending(run.id(), run.request(), run.created());
            unstored.end(status, failure);
            notices.send(unstored, this::warn);
            return;
        }
        if (lease.holds(ended)) {
            announce(ended);
        }
    }

    /** Sends the final notices and closes the run. The run stays open until they are sent, so that a crash loses no notice. */
    private void announce(RunRecord ended) {
        try {
            if (!notices.recipients().isEmpty()) {
                notices.send(ended, this::warn);
                lease.flush();
            }
            reporting.runs().close(ended);
        } catch (IOException e) {
            LOG.warn("Cannot close the run", e);
        }
    }
}
