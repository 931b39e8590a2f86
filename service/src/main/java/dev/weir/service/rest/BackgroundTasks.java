package dev.weir.service.rest;

import dev.weir.api.Threads;
import dev.weir.service.Service;
import dev.weir.service.runs.AbandonedRuns;
import dev.weir.service.runs.Dispatcher;
import dev.weir.service.schedule.Backfills;
import dev.weir.service.schedule.Deadlines;
import dev.weir.service.schedule.Digests;
import dev.weir.service.schedule.FileWatch;
import dev.weir.service.schedule.Schedules;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a server does unasked: it fires schedules, runs what waits, clears up after the dead, and trims the history. */
final class BackgroundTasks implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundTasks.class);
    private static final String DISPATCH = "start the runs that wait";
    private static final Duration OFTEN = Duration.ofMillis(250);

    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(8, Threads.named("weir-chores"));
    private final Set<String> failing = ConcurrentHashMap.newKeySet();
    private volatile Instant lastFailure = Instant.EPOCH;

    private interface Chore {
        void run() throws IOException;
    }

    BackgroundTasks(Service service, Dispatcher dispatcher) {
        Duration lease = AbandonedRuns.lease(service);
        repeat(DISPATCH, OFTEN, dispatcher::dispatch);
        repeat("fire the schedules", OFTEN, new Schedules(service)::tick);
        repeat("go on with backfills", OFTEN, new Backfills(service)::tick);
        FileWatch files = new FileWatch(service);
        repeat("look for files", files.period(), files::tick);
        repeat("check the deadlines", Duration.ofSeconds(1), new Deadlines(service)::tick);
        repeat("send statistics", Duration.ofSeconds(1), new Digests(service)::tick);
        repeat("trim the history", Duration.ofSeconds(30), service.retention()::sweep);
        repeat("clear up after dead runs", Duration.ofSeconds(1), () -> {
            // While the store was away nobody could renew a lease.
            if (lastFailure.plus(lease).isBefore(Instant.now())) {
                new AbandonedRuns(service).sweep(dispatcher::holds);
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It throws nothing, and ends with the executor.
    private void repeat(String what, Duration pause, Chore chore) {
        threads.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.run();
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

    /** Whether each went well when it was last done. */
    boolean areHealthy() {
        return failing.isEmpty();
    }

    @Override
    public void close() throws IOException {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
                LOG.warn("Some chores have not ended");
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while the chores ended");
        }
    }
}
