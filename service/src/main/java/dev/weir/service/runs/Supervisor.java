package dev.weir.service.runs;

import dev.weir.etl.driver.Run;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.security.Identity;
import dev.weir.values.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * Runs one attempt of a run on its own thread, so that the run can end even if that thread hangs. An attempt that is told to stop and does
 * not, as in a call to a database that never answers, is given up. Only publishing is waited for without limit.
 */
final class Supervisor {
    private static final long POLL_MILLIS = 100;

    private final Run engine;
    private final Identity identity;
    private final RunAttemptListener attempt;
    private final Duration grace;

    Supervisor(Run engine, Identity identity, RunAttemptListener attempt, Duration grace) {
        this.engine = engine;
        this.identity = identity;
        this.attempt = attempt;
        this.grace = grace;
    }

    /** @param shouldStop is polled with the time that this attempt of the run has taken */
    RunReport run(Predicate<Duration> shouldStop) throws IOException {
        FutureTask<RunReport> work = new FutureTask<>(() -> identity.run(engine::execute));
        Threads.named("weir-attempt").newThread(work).start();
        long start = System.nanoTime();
        long waitedSince = start;
        while (true) {
            if (!shouldStop.test(Duration.ofNanos(System.nanoTime() - start))) {
                waitedSince = System.nanoTime();
            } else {
                engine.kill();
                if (attempt.isWritingOutputs()) {
                    waitedSince = System.nanoTime();
                } else if (System.nanoTime() - waitedSince > grace.toNanos()) {
                    Optional<RunReport> givenUp = attempt.giveUp();
                    if (givenUp.isPresent()) {
                        work.cancel(true);
                        return givenUp.get();
                    }
                }
            }
            try {
                return work.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                // The attempt is still running, so the loop checks again whether it should stop.
            } catch (ExecutionException e) {
                throw new IOException("The run failed: " + e.getCause(), e.getCause());
            } catch (InterruptedException e) {
                engine.kill();
                throw new InterruptedIOException("Interrupted while the run ran");
            }
        }
    }
}
