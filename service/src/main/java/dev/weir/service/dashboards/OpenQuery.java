package dev.weir.service.dashboards;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.etl.config.Durations;
import dev.weir.values.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/** One chart query on its own thread. It stays open until the thread has ended and the viewer has either got the answer or gone away. */
final class OpenQuery {
    /** A query that nobody has asked for in this time is stopped. One that has not ended so long after a stop is interrupted. */
    static final Duration GRACE = Duration.ofSeconds(5);

    private final Instant started = Instant.now();
    private final CompletableFuture<ChartAnswer> answer = new CompletableFuture<>();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Thread thread;
    private volatile Instant lastAsked = started;
    private volatile Instant interruptAt = Instant.MAX;
    private volatile boolean isDelivered;

    /** Work that ends soon after the flag is set. */
    interface Work {
        ChartAnswer run(AtomicBoolean stopped) throws IOException;
    }

    private OpenQuery(Work work) {
        thread = Threads.named("weir-chart").newThread(() -> run(work));
    }

    static OpenQuery start(Work work) {
        OpenQuery query = new OpenQuery(work);
        query.thread.start();
        return query;
    }

    private void run(Work work) {
        try {
            ChartAnswer found = work.run(stopped);
            ended.countDown();
            answer.complete(found);
        } catch (IOException | RuntimeException | Error e) {
            ended.countDown();
            answer.completeExceptionally(e);
        }
    }

    /** Waits for the query, and returns its answer or throws its failure. Returns empty if neither comes in time. */
    Optional<ChartAnswer> await(Duration patience) throws IOException {
        lastAsked = Instant.now();
        try {
            ChartAnswer found = answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            isDelivered = true;
            return Optional.of(found);
        } catch (TimeoutException e) {
            lastAsked = Instant.now();
            return Optional.empty();
        } catch (ExecutionException e) {
            isDelivered = true;
            Throwable cause = requireNonNull(e.getCause());
            if (cause instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw cause instanceof IOException failure ? failure : new IOException(cause);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while a chart's query ran");
        }
    }

    /** Stops the query if it has taken too long or its viewer has gone, and interrupts it if it has not ended soon after a stop. */
    void enforce(Duration timeout, Instant now) {
        if (!isWorking()) {
            return;
        } else if (now.isAfter(interruptAt)) {
            interruptAt = Instant.MAX;
            thread.interrupt();
        } else if (now.isAfter(started.plus(timeout))) {
            stop("The query was stopped at its time limit of " + Durations.show(timeout)
                    + ". Choose a shorter date range, or chart totals that a pipeline has written. The server's "
                    + ChartLimits.TIMEOUT + " sets the limit.");
        } else if (isAbandoned(now)) {
            stop("The query was stopped, since nobody had asked for it for " + Durations.show(GRACE) + ".");
        }
    }

    /** Stops the query. The viewer is told at once. The jobs end soon after, and count against the concurrency limit until then. */
    void stop(String reason) {
        if (answer.completeExceptionally(new UserException(reason))) {
            interruptAt = Instant.now().plus(GRACE);
            stopped.set(true);
        }
    }

    boolean isWorking() {
        return ended.getCount() > 0;
    }

    private boolean isAbandoned(Instant now) {
        return now.isAfter(lastAsked.plus(GRACE));
    }

    boolean canBeForgotten(Instant now) {
        return !isWorking() && (isDelivered || isAbandoned(now));
    }

    void awaitEnd(Instant deadline) throws IOException {
        try {
            if (!ended.await(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS)) {
                thread.interrupt();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while a chart's query ended");
        }
    }
}
