package dev.weir.service.background;

import dev.weir.service.history.Retention;
import dev.weir.service.runs.AbandonedRuns;
import dev.weir.service.runs.Dispatcher;
import dev.weir.service.schedule.Backfills;
import dev.weir.service.schedule.Deadlines;
import dev.weir.service.schedule.Digests;
import dev.weir.service.schedule.FileWatch;
import dev.weir.service.schedule.ScheduleTicker;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A server's background work: it fires schedules, starts queued runs, cleans up after runs whose process has died, and trims the history.
 */
public final class BackgroundTasks implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundTasks.class);
    private static final String DISPATCH = "start the runs that wait";
    private static final Duration OFTEN = Duration.ofMillis(250);

    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(8, Threads.named("weir-background"));
    private final Set<String> failing = ConcurrentHashMap.newKeySet();
    private final Dispatcher dispatcher;
    private final Timers timers;
    private final Retention retention;
    private final AbandonedRuns abandoned;
    private final Duration lease;
    private volatile Instant lastFailure = Instant.EPOCH;

    private interface Task {
        void run() throws IOException;
    }

    /** The components that are polled regularly, each of which acts on whatever has become due. */
    public record Timers(
            ScheduleTicker schedules, Backfills backfills, FileWatch files, Deadlines deadlines, Digests digests) {}

    public BackgroundTasks(Dispatcher dispatcher, Timers timers, Retention retention, AbandonedRuns abandoned) {
        this.dispatcher = dispatcher;
        this.timers = timers;
        this.retention = retention;
        this.abandoned = abandoned;
        this.lease = abandoned.reporting().leaseLength();
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    public void start() {
        repeat(DISPATCH, OFTEN, dispatcher::dispatch);
        repeat("fire the schedules", OFTEN, timers.schedules()::tick);
        repeat("go on with backfills", OFTEN, timers.backfills()::tick);
        repeat("look for files", timers.files().period(), timers.files()::tick);
        repeat("check the deadlines", Duration.ofSeconds(1), timers.deadlines()::tick);
        repeat("send statistics", Duration.ofSeconds(1), timers.digests()::tick);
        repeat("trim the history", Duration.ofSeconds(30), retention::sweep);
        repeat("clear up after dead runs", Duration.ofSeconds(1), () -> {
            // Nobody could renew a lease while the store was unreachable, so the owners get one lease period to do so.
            if (lastFailure.plus(lease).isBefore(Instant.now())) {
                abandoned.sweep(dispatcher::holds);
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The scheduled task throws nothing, and ends with the executor.
    private void repeat(String what, Duration pause, Task task) {
        threads.scheduleWithFixedDelay(
                () -> {
                    try {
                        task.run();
                        failing.remove(what);
                    } catch (IOException | RuntimeException | Error e) {
                        if (what.equals(DISPATCH)) {
                            lastFailure = Instant.now();
                        }
                        if (failing.add(what)) {
                            LOG.error("Cannot {}", what, e);
                        }
                    }
                },
                0,
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Returns the background tasks that failed the last time that they ran. Each is worded to follow "cannot". */
    public List<String> failing() {
        return failing.stream().sorted().toList();
    }

    @Override
    public void close() throws IOException {
        threads.shutdown();
        try (dispatcher) {
            if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
                LOG.warn("Some background tasks have not ended");
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while the background tasks ended");
        }
    }
}
