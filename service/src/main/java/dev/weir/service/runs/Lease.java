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
 * An owner's hold on a run. Its thread makes every write to the run's row, in order: it renews the hold, stores what the
 * run has noted, and sees whether the run should stop. So a slow store holds up nothing but publishing.
 */
final class Lease implements Closeable {
    /** How long a run may go without word from its owner. */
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

    /** Why the run could not be stored at all. Nobody then waits for the store to fail again. */
    private volatile @Nullable IOException unreachable;

    private volatile Consumer<String> stop = reason -> {};

    /** Work on the store. */
    interface Work {
        void run() throws IOException;
    }

    /** @param creation what must be written before all else, if the run is not in the store yet */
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

    /** @param stop is called when someone has asked for that, or with the reason when another has taken the run */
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

    /** Has a step taken soon, if the run is still this owner's. */
    void note(RunStore.Step step) {
        noted.add(step);
    }

    /** The same, as soon as the store will take it. */
    void noteNow(RunStore.Step step) {
        note(step);
        writer.execute(this::watch);
    }

    /** The same, before the run goes on. A command's run does not wait, since it must not depend on the store. */
    void noteFirst(RunStore.Step step) throws IOException {
        note(step);
        if (!run.request().trigger().isCommand()) {
            flush();
        }
    }

    boolean holds(RunRecord now) {
        return now.isOwnedBy(owner);
    }

    /** Writes some rows and all that was noted, then takes a step whoever owns the run, and waits for that. */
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

    /** The same, but the step is taken only if the run is still this owner's. */
    RunRecord awaitIfHeld(List<Rows.Row> rows, RunStore.Step step) throws IOException {
        return await(rows, now -> {
            if (holds(now)) {
                step.apply(now);
            }
        });
    }

    /** Waits until all that was noted has been written. */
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
