package dev.weir.preview.run;

import dev.weir.api.PreviewEmitter;
import dev.weir.etl.config.Durations;
import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Port;
import dev.weir.etl.validate.NamespaceValidators;
import dev.weir.etl.validate.Validator;
import dev.weir.preview.store.Capture;
import dev.weir.preview.store.LogEntry;
import dev.weir.preview.store.PortRecords;
import dev.weir.preview.store.PreviewData;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewState;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.preview.store.PreviewStore;
import dev.weir.store.Store;
import dev.weir.values.Threads;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs previews, a few at a time, and answers for any preview in its store, whichever process ran it. A method that is given an unknown id
 * throws {@link NoSuchPreviewException}.
 */
public final class PreviewManager implements Closeable {
    /** The property that sets how long a preview is kept. */
    public static final String EXPIRY = "weir.preview.expiry";

    /** The property that sets how long a preview may run. */
    public static final String TIMEOUT = "weir.preview.timeout";

    /** The property that sets how many previews run at once. */
    public static final String AT_ONCE = "weir.preview.concurrency";

    /** The name prefix of each scratch folder that holds a preview's records. Such a folder is deleted when the records expire. */
    public static final String SCRATCH_PREFIX = "preview-";

    private static final Logger LOG = LoggerFactory.getLogger(PreviewManager.class);

    private static final Duration WATCH = Duration.ofMillis(250);
    private static final Duration RENEWAL = Duration.ofSeconds(10);

    /** A preview that has not been renewed for this long has lost its process. */
    private static final Duration ABANDONED = Duration.ofMinutes(1);

    private final Configuration configuration;
    private final NamespaceValidators surroundings;
    private final Path scratch;
    private final boolean shared;
    private final Duration expiry;
    private final PreviewStore store;
    private final Map<PreviewId, PreviewRun> active = new ConcurrentHashMap<>();
    private final PreviewQueue waiting = new PreviewQueue();
    private final ExecutorService runners;
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(Threads.named("weir-preview"));
    private Instant lastRenewal = Instant.now();

    /** The id names no preview, or one that has expired or been deleted. */
    public static final class NoSuchPreviewException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public NoSuchPreviewException(PreviewId id) {
            super("There is no preview " + id.preview() + ". It may have expired.");
        }
    }

    /**
     * @param home where Weir keeps its own files
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The watcher throws nothing, and ends with its executor.
    public PreviewManager(Configuration configuration, NamespaceValidators surroundings, Store tables, Path home)
            throws IOException {
        this.surroundings = surroundings;
        this.configuration = configuration;

        this.scratch = home.resolve("scratch");

        this.shared = tables.isShared();
        int atOnce =
                Math.max(1, configuration.getInt(AT_ONCE, Runtime.getRuntime().availableProcessors()));
        timeout(false);
        this.expiry = Durations.of(configuration, EXPIRY, Duration.ofDays(1));
        this.store = new PreviewStore(tables, expiry, configuration);
        this.runners = Executors.newFixedThreadPool(atOnce, Threads.named("weir-preview"));
        purge();
        watcher.scheduleWithFixedDelay(this::purge, 1, 1, TimeUnit.MINUTES);
        watcher.scheduleWithFixedDelay(this::watch, WATCH.toMillis(), WATCH.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Duration timeout(boolean onCluster) {
        return Durations.of(configuration, TIMEOUT, Duration.ofMinutes(onCluster ? 15 : 2));
    }

    /** Validates a request's pipeline. */
    public Deployment deploy(String namespace, PreviewRequest request) throws IOException, Deployment.Failed {
        return deploy(namespace, request, Optional.empty());
    }

    /** @param bounds the folders that a user's pipeline is confined to, or empty for the administrator's pipeline */
    public Deployment deploy(String namespace, PreviewRequest request, Optional<Confinement> bounds)
            throws IOException, Deployment.Failed {
        if (request.onCluster() && !shared) {
            throw new Deployment.Failed("Tasks on YARN write their preview to HBase. Set -D " + Store.KEY + "=hbase.");
        }
        Validator around = surroundings.of(namespace);
        return new Deployment(
                request,
                around.plugins(),
                around.datasets(),
                bounds.map(each -> each.applyTo(around.configuration())).orElse(around.configuration()));
    }

    /**
     * Starts a preview, or queues it.
     *
     * @param user who asks for the preview
     * @param afterwards is run when the preview has ended
     * @throws RejectedExecutionException if too many of the namespace's previews are waiting already
     */
    public PreviewId start(String namespace, String user, Deployment deployment, Runnable afterwards)
            throws IOException {
        PreviewId id = PreviewId.random(namespace);
        submit(id, user, deployment, afterwards);
        return id;
    }

    private PreviewRun submit(PreviewId id, String user, Deployment deployment, Runnable afterwards)
            throws IOException {
        PreviewRun run = new PreviewRun(id, deployment, store, scratch, () -> {
            active.remove(id);
            afterwards.run();
        });
        store.create(
                id,
                new PreviewState(
                        user,
                        PreviewStatus.RUNNING,
                        Instant.now().plus(expiry),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of()));
        active.put(id, run);
        try {
            waiting.add(id.namespace(), run);
            runners.execute(() -> waiting.take().ifPresent(Runnable::run));
        } catch (RejectedExecutionException e) {
            waiting.remove(run);
            active.remove(id);
            store.delete(id);
            throw e;
        }
        return run;
    }

    /** Runs a preview and waits until it ends. If the preview is stopped, this waits only a limited time for its tasks to end. */
    public PreviewResult run(String namespace, Deployment deployment) throws IOException {
        PreviewId id = PreviewId.random(namespace);
        PreviewRun run = submit(id, "", deployment, () -> {});
        try {
            boolean stopped = false;
            while (!run.awaitEnd(RENEWAL) && !stopped) {
                stopped = getStatus(id).hasEnded();
            }
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException("Interrupted while a preview ran");
        }
        PreviewState state = getState(id);
        if (!state.status().hasEnded()) {
            throw new IOException("The end of the preview could not be stored");
        }
        return new PreviewResult(id, state, store.data(id, state), run.samples(), run.ranToItsEnd());
    }

    public PreviewState getState(PreviewId id) throws IOException {
        PreviewState state = store.state(id).orElseThrow(() -> new NoSuchPreviewException(id));
        if (!state.status().hasEnded()
                && !active.containsKey(id)
                && store.lastRenewed(id).plus(ABANDONED).isBefore(Instant.now())) {
            end(id, PreviewStatus.Status.RUNTIME_FAILED, "The process that ran the preview has gone.");
            return getState(id);
        }
        return state;
    }

    /** Waits up to {@code patience} for a preview to end. It returns at once if this process is not running the preview. */
    public void await(PreviewId id, Duration patience) throws IOException {
        PreviewRun run = active.get(id);
        try {
            if (run != null) {
                run.awaitEnd(patience);
            }
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException("Interrupted while a preview ran");
        }
    }

    public PreviewStatus getStatus(PreviewId id) throws IOException {
        return getState(id).status();
    }

    /** What has been captured so far. */
    public PreviewData getData(PreviewId id) throws IOException {
        return store.data(id, getState(id));
    }

    /** Returns the records of the port {@code STAGE} or {@code STAGE.PORT}, or empty if the preview has no such stage. */
    public Optional<PortRecords> getRecords(PreviewId id, String name) throws IOException {
        PreviewState state = getState(id);
        Port port = Port.parse(name);
        PreviewData data = store.data(id, state, port.stage());
        return state.stages().stream()
                .filter(stage -> stage.name().equals(port.stage()))
                .findFirst()
                .map(stage -> PortRecords.of(stage, port, data));
    }

    /** How many records have left by each port, in the jobs that have finished. A side output that had too many to capture is left out. */
    public Map<String, Long> getPortCounts(PreviewId id) throws IOException {
        PreviewState state = getState(id);
        Map<String, Long> counts = new LinkedHashMap<>();
        for (PreviewState.StageView stage : state.stages()) {
            Map<String, Long> own =
                    state.counts().get(state.counts().size() - 1).stages().getOrDefault(stage.name(), Map.of());
            PreviewData data = store.data(id, state, stage.name(), PreviewEmitter.PORTS);
            List<Capture> ports = data.get(stage.name(), PreviewEmitter.PORTS);
            if (data.truncated().isEmpty()) {
                state.stages().stream()
                        .flatMap(reader -> reader.inputs().stream())
                        .filter(port -> Port.parse(port).stage().equals(stage.name()))
                        .forEach(port -> counts.put(port, 0L));
                counts.put(stage.name(), ports.isEmpty() ? own.getOrDefault("out", 0L) : 0);
                ports.forEach(port ->
                        counts.merge(new Port(stage.name(), String.valueOf(port.value())).toString(), 1L, Long::sum));
            }
            counts.put(new Port(stage.name(), PipelineFile.ERRORS).toString(), own.getOrDefault("errors", 0L));
        }
        return counts;
    }

    public List<MetricTimeSeries> getMetrics(PreviewId id) throws IOException {
        Map<List<String>, List<MetricTimeSeries.TimeValue>> series = new LinkedHashMap<>();
        for (PreviewState.Counts counts : getState(id).counts()) {
            counts.stages()
                    .forEach((stage, metrics) -> metrics.forEach(
                            (metric, value) -> series.computeIfAbsent(List.of(stage, metric), key -> new ArrayList<>())
                                    .add(new MetricTimeSeries.TimeValue(counts.time(), value))));
        }
        return series.entrySet().stream()
                .map(each ->
                        new MetricTimeSeries(each.getKey().get(0), each.getKey().get(1), each.getValue()))
                .toList();
    }

    public List<LogEntry> getLogs(PreviewId id) throws IOException {
        getState(id);
        return store.logs(id);
    }

    /** Ends a preview, unless it has ended. The process that runs it stops its jobs when it next looks at the store. */
    public void stop(PreviewId id) throws IOException {
        getState(id);
        end(id, PreviewStatus.Status.KILLED, "The preview was stopped.");
    }

    public void delete(PreviewId id) throws IOException {
        stop(id);
        store.delete(id);
    }

    private void end(PreviewId id, PreviewStatus.Status status, String message) throws IOException {
        store.update(id, state -> state.status().hasEnded() ? state : state.with(new PreviewStatus(status, message)));
        Optional.ofNullable(active.get(id)).ifPresent(this::halt);
    }

    /** Stops a preview. If it is still queued, it leaves the queue and ends at once. */
    private void halt(PreviewRun run) {
        run.stop();
        if (waiting.remove(run)) {
            run.run();
        }
    }

    private void purge() {
        try {
            store.purge();
            // Delete the scratch folders in which a killed process left its samples.
            for (File left : Objects.requireNonNullElse(
                    scratch.toFile().listFiles((folder, name) -> name.startsWith(SCRATCH_PREFIX)), new File[0])) {
                if (left.lastModified()
                        < Instant.now().minus(expiry).minus(ABANDONED).toEpochMilli()) {
                    org.apache.commons.io.FileUtils.deleteDirectory(left);
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot remove the previews that have expired", e);
        }
    }

    private void watch() {
        boolean renewing = lastRenewal.plus(RENEWAL).isBefore(Instant.now());
        lastRenewal = renewing ? Instant.now() : lastRenewal;
        active.forEach((id, run) -> {
            try {
                Duration timeout = timeout(run.isOnCluster());
                if (run.age().compareTo(timeout) > 0) {
                    end(
                            id,
                            PreviewStatus.Status.KILLED,
                            "The preview ran past its time limit of "
                                    + Durations.show(timeout)
                                    + ". Lower its limit, or raise " + TIMEOUT + ".");
                } else if ((renewing || !run.age().isZero())
                        && store.state(id)
                                .filter(state -> !state.status().hasEnded())
                                .isEmpty()) {
                    halt(run);
                } else if (renewing) {
                    store.renew(id);
                }
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot watch the preview {}", id, e);
            }
        });
    }

    /** Stops the previews that this manager runs, and waits a while for their jobs to end. */
    @Override
    public synchronized void close() throws IOException {
        if (runners.isShutdown()) {
            return;
        }
        try (store) {
            runners.shutdown();
            for (PreviewId id : active.keySet()) {
                end(id, PreviewStatus.Status.KILLED, "The process that ran the preview was stopped.");
            }
            if (!runners.awaitTermination(30, TimeUnit.SECONDS)) {
                LOG.warn("Some previews have not ended");
            }
        } catch (InterruptedException e) {
            throw new java.io.InterruptedIOException("Interrupted while previews ended");
        } finally {
            watcher.shutdownNow();
        }
    }
}
