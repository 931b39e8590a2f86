package dev.weir.service.runs;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.config.Durations;
import dev.weir.service.history.RunLog;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import dev.weir.service.store.Rows;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An owner's lease on a run. The lease's thread makes every write to the run's row, in order: it renews the lease, stores the queued
 * updates, and checks whether the run should stop. A slow store therefore delays the run only where it waits for a write, as before
 * publishing.
 */
final class Lease implements Closeable {
    /** The property that sets how long a run may go without a lease renewal before it counts as abandoned. */
    static final String LENGTH = "weir.runs.lease";

    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);
    private static final Duration WATCH = Duration.ofMillis(500);

    private final RunStore store;
    private final RunRecord run;
    private final String owner;
    private final Duration length;
    private final RunLog log;
    private final ScheduledExecutorService writer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("weir-lease"));
    private final Deque<RunStore.Step> noted = new java.util.concurrent.ConcurrentLinkedDeque<>();
    private @Nullable Work creation;

    /**
     * The failure that kept the run from being stored at all, or null. While it is set, callers fail at once instead of waiting for the
     * store.
     */
    private volatile @Nullable IOException unreachable;

    private volatile Consumer<String> stop = reason -> {};

    /** Work on the store. */
    interface Work {
        void run() throws IOException;
    }

    /** @param creation stores the run before any other write, or is null if the run is in the store already */
    Lease(RunStore store, RunRecord run, String owner, Duration length, RunLog log, @Nullable Work creation) {
        this.store = store;
        this.run = run;
        this.owner = owner;
        this.length = length;
        this.log = log;
        this.creation = creation;
    }

    static Duration length(Configuration configuration) {
        return Durations.of(configuration, LENGTH, Duration.ofSeconds(30));
    }

    /**
     * @param stop is called with the empty string when a user has asked to stop the run, or with a reason when another owner has taken
     *     it
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Watching throws nothing, and ends with the executor.
    void keep(Consumer<String> stop) {
        this.stop = stop;
        writer.scheduleWithFixedDelay(this::watch, 0, WATCH.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void watch() {
        try {
            RunRecord now = write(List.of(), unchanged -> {});
            if (!holds(now)) {
                stop.accept("Its lease ran out, and it was taken for dead.");
            } else if (now.isAskedToStop()) {
                stop.accept("");
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot renew the lease on the run {}: {}", run.id(), e.toString());
        }
    }

    /** Queues an update of the run for the next write. It is applied only if this owner still holds the run. */
    void note(RunStore.Step step) {
        noted.add(step);
    }

    /** Queues an update of the run, and starts to write it at once without waiting for the result. */
    void noteNow(RunStore.Step step) {
        note(step);
        writer.execute(this::watch);
    }

    /** Queues an update of the run, and waits until it is written. A command's run does not wait, since it must not depend on the store. */
    void noteFirst(RunStore.Step step) throws IOException {
        note(step);
        if (!run.request().trigger().isCommand()) {
            flush();
        }
    }

    boolean holds(RunRecord now) {
        return now.isOwnedBy(owner);
    }

    /** Writes the given rows and the queued updates, applies the step even if another owner has the run, and waits for the result. */
    RunRecord await(List<Rows.Row> rows, RunStore.Step step) throws IOException {
        requireReachable();
        try {
            return writer.submit(() -> {
                        requireReachable();
                        return write(rows, step);
                    })
                    .get();
        } catch (ExecutionException e) {
            throw new IOException(String.valueOf(requireNonNull(e.getCause()).getMessage()), e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while the run was recorded");
        }
    }

    /** Works like {@link #await}, but applies the step only if this owner still holds the run. */
    RunRecord awaitIfHeld(List<Rows.Row> rows, RunStore.Step step) throws IOException {
        return await(rows, now -> {
            if (holds(now)) {
                step.apply(now);
            }
        });
    }

    /** Waits until all the queued updates have been written. */
    RunRecord flush() throws IOException {
        return await(List.of(), unchanged -> {});
    }

    private void requireReachable() throws IOException {
        IOException known = unreachable;
        if (known != null) {
            throw known;
        }
    }

    private RunRecord write(List<Rows.Row> rows, RunStore.Step last) throws IOException {
        if (creation != null) {
            try {
                creation.run();
            } catch (IOException e) {
                unreachable = e;
                throw e;
            }
            creation = null;
            unreachable = null;
        }
        List<RunStore.Step> steps = List.copyOf(noted);
        log.flush(store, rows);
        RunRecord written = store.update(run, now -> {
            if (holds(now)) {
                for (RunStore.Step step : steps) {
                    step.apply(now);
                }
                if (now.heldUntil()
                        .isBefore(Instant.now().plus(length.multipliedBy(5).dividedBy(6)))) {
                    now.renew(Instant.now().plus(length));
                }
            }
            last.apply(now);
        });
        steps.forEach(step -> noted.remove());
        return written;
    }

    @Override
    public void close() {
        writer.shutdown();
    }
}
