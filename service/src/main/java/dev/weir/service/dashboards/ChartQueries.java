package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.etl.validate.Validator;
import dev.weir.service.catalog.Catalogs;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The queries of charts that this process is working on. Each has a thread of its own, so a request never waits long for one. A
 * query is stopped when it passes its time limit, or when its viewer stops asking for it.
 */
public final class ChartQueries implements Closeable {
    /** How long a request waits for an answer. The wait is short, since the request holds one of the server's few workers. */
    private static final Duration WAIT = Duration.ofMillis(500);

    private static final Duration WATCH = Duration.ofMillis(100);

    private static final int MAX_OPEN_PER_USER = 50;

    private final ChartLimits limits;
    private final ChartRunner runner;
    private final Map<Key, OpenQuery> open = new HashMap<>();
    private @Nullable ScheduledExecutorService watcher;
    private boolean isClosed;

    /** Supplies the validator for a pipeline in a namespace. It confines the pipeline to the namespace's folders unless it is trusted. */
    public interface Validators {
        Validator of(String namespace, Map<String, String> parameters, boolean trusted) throws IOException;
    }

    /** Identifies an open query. The query includes its user, so a ticket is of no use to anyone else. */
    private record Key(ChartQuery query, String known, String ticket) {}

    /**
     * @param home where Weir keeps its own files
     * @throws UserException if the configuration sets a limit wrongly
     */
    public ChartQueries(Configuration configuration, Path home, Validators validators, Catalogs catalogs) {
        this.limits = ChartLimits.of(configuration);
        this.runner = new ChartRunner(
                new ChartPlanner(validators, catalogs, home.resolve("scratch"), limits.concurrency()), limits);
    }

    /**
     * Starts a query, or goes on waiting for one.
     *
     * @param known the version of the result that the viewer has, or empty
     * @param ticket the ticket from an earlier answer, or empty. If another server gave it, this one starts the query too
     * @throws UserException if the query is wrong, has failed, or has passed its time limit
     * @throws RejectedExecutionException if the user has too many queries open
     */
    public ChartAnswer ask(ChartQuery query, String known, String ticket) throws IOException {
        Key key = new Key(query, known, ticket.isEmpty() ? UUID.randomUUID().toString() : ticket);
        OpenQuery joined = join(key);
        try {
            return joined.await(WAIT).orElse(new ChartAnswer.Running(key.ticket()));
        } finally {
            forgetIfDelivered(key, joined);
        }
    }

    /** Forgets a finished query, so that a ticket which is used again starts a new query and never gets an old result. */
    private synchronized void forgetIfDelivered(Key key, OpenQuery query) {
        if (query.canBeForgotten(Instant.now())) {
            open.remove(key, query);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The watcher throws nothing, and ends with its executor.
    private synchronized OpenQuery join(Key key) {
        OpenQuery query = open.get(key);
        if (query == null) {
            requireRoomFor(key.query().user());
            if (watcher == null) {
                watcher = Executors.newSingleThreadScheduledExecutor(Threads.named("weir-chart-watcher"));
                watcher.scheduleWithFixedDelay(this::watch, WATCH.toMillis(), WATCH.toMillis(), TimeUnit.MILLISECONDS);
            }
            query = OpenQuery.start(stopped -> runner.answer(key.query(), key.known(), stopped));
            open.put(key, query);
        }
        return query;
    }

    private void requireRoomFor(String user) {
        if (isClosed) {
            throw new RejectedExecutionException("The server is stopping.");
        }
        long running = open.entrySet().stream()
                .filter(entry -> entry.getKey().query().user().equals(user)
                        && entry.getValue().isWorking())
                .count();
        if (running >= MAX_OPEN_PER_USER) {
            throw new RejectedExecutionException(
                    "You have " + MAX_OPEN_PER_USER + " queries of charts under way already. Try again later.");
        }
    }

    private synchronized void watch() {
        Instant now = Instant.now();
        open.values().forEach(query -> query.enforce(limits.timeout(), now));
        open.values().removeIf(query -> query.canBeForgotten(now));
    }

    /** Stops the queries, and waits a while for their jobs to end. */
    @Override
    public void close() throws IOException {
        List<OpenQuery> stopped;
        synchronized (this) {
            isClosed = true;
            if (watcher != null) {
                watcher.shutdownNow();
            }
            stopped = List.copyOf(open.values());
            stopped.forEach(query -> query.stop("The server is stopping."));
        }
        Instant deadline = Instant.now().plus(OpenQuery.GRACE);
        for (OpenQuery query : stopped) {
            query.awaitEnd(deadline);
        }
    }
}
