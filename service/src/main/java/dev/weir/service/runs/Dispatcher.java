package dev.weir.service.runs;

import dev.weir.api.UserException;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.publish.Owner;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunRequest;
import dev.weir.service.history.RunStatus;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Claims waiting runs, oldest first, and runs them in this process, a few at a time. */
public final class Dispatcher implements Closeable {
    /** How many runs a server runs at once. */
    public static final String AT_ONCE = "weir.runs.concurrency";

    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final int STOP_SECONDS = 90;

    private final RunReporting reporting;
    private final PipelineEnvironment environment;
    private final RunDatasets datasets;
    private final int atOnce;
    private final Consumer<RunReport> ended;
    private final Set<String> held = ConcurrentHashMap.newKeySet();
    private final Set<OwnedRun> running = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("weir-run"));
    /**
     * Limits how many batches of streams run at once. Streams never end, so they do not count against the limit on runs. Their batches
     * share a separate limit of the same size.
     */
    private final Semaphore batches;

    private volatile int waiting;

    /** Says how one run finds its datasets, given how its namespace finds them now. */
    public interface RunDatasets {
        Datasets of(RunRecord run, Datasets current) throws IOException;
    }

    /** @param ended is called with the report each time this process stops executing a run, even if the run is to be retried */
    public Dispatcher(
            RunReporting reporting, PipelineEnvironment environment, RunDatasets datasets, Consumer<RunReport> ended) {
        this.reporting = reporting;
        this.environment = environment;
        this.datasets = datasets;
        this.ended = ended;
        String given = environment
                .configuration()
                .getTrimmed(AT_ONCE, new Resources(environment.configuration()).isLocal() ? "2" : "8");
        if (!given.matches("[1-9][0-9]{0,2}")) {
            throw new UserException(AT_ONCE + " is a number from 1 to 999, not \"" + given + "\".");
        }
        this.atOnce = Integer.parseInt(given);
        this.batches = new Semaphore(atOnce, true);
    }

    public int running() {
        return held.size();
    }

    /** Returns how many runs were still pending after the last dispatch. */
    public int waiting() {
        return waiting;
    }

    public boolean holds(RunRecord run) {
        return held.contains(run.id());
    }

    public synchronized void dispatch() throws IOException {
        int left = 0;
        for (RunRecord run : reporting.runs().open()) {
            if (run.isDue(Instant.now())
                    && held.size() - running.stream().filter(OwnedRun::isStream).count() < atOnce
                    && !holds(run)
                    && !threads.isShutdown()) {
                claim(run);
            } else if (run.status() == RunStatus.PENDING) {
                left++;
            }
        }
        waiting = left;
    }

    private void claim(RunRecord run) throws IOException {
        String owner = UUID.randomUUID().toString();
        RunRecord claimed = reporting.runs().update(run, now -> {
            if (now.isDue(Instant.now())) {
                now.claim(owner, Owner.process(), Instant.now().plus(reporting.leaseLength()));
            }
        });
        if (claimed.isOwnedBy(owner)) {
            held.add(run.id());
            threads.execute(() -> execute(claimed, owner));
        }
    }

    /** Executes a claimed run. If this fails, the lease expires and the run is cleaned up like any other that has lost its owner. */
    private void execute(RunRecord run, String owner) {
        try {
            OwnedRun owned = new OwnedRun(reporting, run, owner, work(run), new RunListener() {}, null);
            owned.takeTurns(batches);
            running.add(owned);
            try {
                if (threads.isShutdown()) {
                    owned.handBack();
                }
                ended.accept(owned.execute());
            } finally {
                running.remove(owned);
            }
        } catch (IOException | RuntimeException e) {
            LOG.error("Cannot run {}", run.id(), e);
        } finally {
            held.remove(run.id());
        }
    }

    private OwnedRun.Work work(RunRecord run) throws IOException {
        RunRequest request = run.request();
        Configuration configuration = new Configuration(environment.configuration(run.namespace(), request.trusted()));
        configuration.setInt(Resources.RUNS_IN_PROCESS, atOnce);
        return OwnedRun.Work.of(
                reporting.runs().pipeline(run).orElseThrow(),
                new Validator(
                        request.params(),
                        environment.plugins(run.namespace()),
                        datasets.of(run, environment.datasets(run.namespace())),
                        configuration),
                new Secrets());
    }

    /** Stops this server's runs, and requeues those that have written nothing for the next server. */
    @Override
    public void close() throws IOException {
        synchronized (this) {
            threads.shutdown();
        }
        running.forEach(OwnedRun::handBack);
        try {
            if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("Some runs have not stopped");
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted while runs stopped");
        }
    }
}
