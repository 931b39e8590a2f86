package dev.weir.preview.run;

import dev.weir.api.UserException;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.plugin.Steps;
import dev.weir.etl.driver.DryRun;
import dev.weir.etl.graph.OperatorHolder;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.graph.Port;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.task.StageCounts;
import dev.weir.preview.sample.Sample;
import dev.weir.preview.store.PreviewId;
import dev.weir.preview.store.PreviewState;
import dev.weir.preview.store.PreviewStatus;
import dev.weir.preview.store.PreviewStore;
import dev.weir.values.hints.Truncating;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One preview in the process that runs it. All that others may want to know of it goes to the store. */
final class PreviewRun implements Runnable, RunListener {
    private static final Logger LOG = LoggerFactory.getLogger(PreviewRun.class);

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final PreviewId id;
    private final Deployment deployment;
    private final PreviewStore store;
    private final Path scratch;
    private final Runnable afterwards;
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private @Nullable Thread runner;
    private Instant stoppedAt = Instant.EPOCH;
    private volatile @Nullable Instant began;
    private volatile boolean ranToItsEnd;
    private volatile Map<String, Sample> samples = Map.of();

    /** @param scratch the folder for a local preview's scratch files */
    PreviewRun(PreviewId id, Deployment deployment, PreviewStore store, Path scratch, Runnable afterwards) {
        this.afterwards = afterwards;
        this.id = id;
        this.deployment = deployment;
        this.store = store;
        this.scratch = scratch;
    }

    /** Returns how long the preview has run, not counting the time that it was queued. */
    Duration age() {
        Instant start = began;
        return start == null ? Duration.ZERO : Duration.between(start, Instant.now());
    }

    boolean isOnCluster() {
        return deployment.request().onCluster();
    }

    /**
     * Asks the jobs to stop. A later call interrupts the preview's thread if they are still running after a grace period, as when a stage
     * hangs.
     */
    synchronized void stop() {
        if (stopped.compareAndSet(false, true)) {
            stoppedAt = Instant.now();
        } else if (runner != null && stoppedAt.plus(GRACE).isBefore(Instant.now())) {
            runner.interrupt();
        }
    }

    private synchronized void runOn(@Nullable Thread thread) {
        runner = thread;
        // An interrupt is meant for the jobs, and not for what comes after them.
        Thread.interrupted();
    }

    boolean awaitEnd(Duration patience) throws InterruptedException {
        return ended.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    boolean ranToItsEnd() {
        return ranToItsEnd;
    }

    /** Returns the samples that the preview runs on, by source. The map is empty until they have been read. */
    Map<String, Sample> samples() {
        return samples;
    }

    @Override
    public void run() {
        began = Instant.now();
        try {
            runOn(Thread.currentThread());
            Optional<String> failure = stopped.get()
                    ? Optional.of("The preview was stopped.")
                    : deployment.identity().run(this::attempt).map(deployment.secrets()::hide);
            runOn(null);
            PreviewStatus status = new PreviewStatus(
                    failure.isEmpty()
                            ? PreviewStatus.Status.COMPLETED
                            : stopped.get() ? PreviewStatus.Status.KILLED : PreviewStatus.Status.RUNTIME_FAILED,
                    failure.orElse(null));
            try {
                store.log(id, failure.orElse("The preview completed."));
            } finally {
                store.update(id, state -> state.status().hasEnded() ? state : state.with(status));
            }
            if (store.state(id).isEmpty()) {
                // The preview was deleted while its tasks were still writing, so their later rows are deleted too.
                store.delete(id);
            }
        } catch (IOException | RuntimeException e) {
            LOG.error("Cannot store the end of the preview {}", id, e);
        } finally {
            afterwards.run();
            ended.countDown();
        }
    }

    private Optional<String> attempt() {
        try {
            Deployment.Ready ready = deployment.sample(stopped);
            samples = ready.samples();
            List<String> notes = Stream.concat(deployment.warnings().stream(), ready.notes().stream())
                    .map(deployment.secrets()::hide)
                    .toList();
            Pipeline pipeline = ready.pipeline();
            confine(pipeline.configuration(), isOnCluster(), "file:" + scratch);
            Map<String, StageCounts> zero = new LinkedHashMap<>();
            pipeline.stages().forEach(stage -> zero.put(stage.name(), new StageCounts()));
            store.update(
                    id,
                    state -> state.planned(
                            pipeline.stages().stream().map(this::view).toList(), notes, counts(zero)));
            for (String note : notes) {
                store.log(id, note);
            }
            DryRun.Result result = new DryRun(
                            PreviewManager.SCRATCH_PREFIX + id.preview(),
                            deployment.request().started(),
                            pipeline,
                            store.link(
                                    id,
                                    deployment.hiddenInRecords(),
                                    deployment.request().captured()))
                    .run(stopped, this);
            ranToItsEnd = true;
            // What is true of a whole input, such as its count, is seldom true of a sample.
            if (samples.values().stream().allMatch(Sample::whole)) {
                return result.failure().or(() -> result.brokenGates().stream().findFirst());
            }
            for (String gate : result.brokenGates()) {
                store.update(
                        id,
                        state -> state.withNote("On the sample alone, which may mean nothing: "
                                + deployment.secrets().hide(gate)));
            }
            return result.failure();
        } catch (UserException e) {
            return Optional.of(e.reason());
        } catch (IOException | RuntimeException | Error e) {
            LOG.error("The preview {} failed: {}", id, deployment.secrets().hide(StringUtils.stringifyException(e)));
            return Optional.of(
                    "The preview failed: " + e.toString().lines().findFirst().orElse(""));
        }
    }

    /**
     * Sets the properties that every preview runs with. Call it after applying the pipeline's own settings, so that none of them can send a
     * preview to the cluster, send a notification of it, or optimise part of it away.
     */
    static void confine(Configuration configuration, boolean onCluster, String localScratch) {
        configuration.set(
                MRConfig.FRAMEWORK_NAME, onCluster ? MRConfig.YARN_FRAMEWORK_NAME : MRConfig.LOCAL_FRAMEWORK_NAME);
        if (!onCluster && !localScratch.isEmpty()) {
            configuration.set(Resources.SCRATCH, localScratch);
        } else if (!onCluster || configuration.get(Resources.SCRATCH, "").equals(localScratch)) {
            configuration.unset(Resources.SCRATCH);
        }
        configuration.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
        configuration.setBoolean(Resources.OPTIMISE, false);
        configuration.setInt(MRJobConfig.NUM_REDUCES, 1);
        configuration.setBoolean(MRJobConfig.MAP_SPECULATIVE, false);
        configuration.setBoolean(MRJobConfig.REDUCE_SPECULATIVE, false);
    }

    private static PreviewState.Role roleOf(PlannedStage stage) {
        if (stage.isSource()) {
            return PreviewState.Role.SOURCE;
        } else if (stage.plan().ports().isEmpty()) {
            return stage.isSink() ? PreviewState.Role.SINK : PreviewState.Role.GATE;
        }
        if (!stage.hasSteps()) {
            return roleOfStep(stage);
        }
        Steps made = stage.asSteps();
        // The records keep the order that the last shuffle before a limit gave them.
        PreviewState.Role role = PreviewState.Role.TRANSFORM;
        for (Steps.Feed feed = new Steps.EarlierStep(made.parts().size() - 1);
                feed instanceof Steps.EarlierStep earlier; ) {
            Steps.Part part = made.parts().get(earlier.step());
            OperatorHolder step = OperatorHolder.of(part.plan());
            if (part.inputs().size() > 1
                    || part.inputs().get(0) instanceof Steps.OneRecord
                    || step.operator() instanceof Truncating) {
                role = PreviewState.Role.KEYED;
            }
            if (step.isKeyed() && !(step.operator() instanceof Truncating)) {
                return roleOfStep(step);
            }
            feed = part.inputs().get(0);
        }
        return role;
    }

    private static PreviewState.Role roleOfStep(OperatorHolder step) {
        if (step.isKeyed()) {
            return step.hasExchange(Exchange.TOTAL_ORDER) ? PreviewState.Role.SORTING : PreviewState.Role.KEYED;
        }
        return PreviewState.Role.TRANSFORM;
    }

    private PreviewState.StageView view(PlannedStage stage) {
        Map<String, String> fields = new LinkedHashMap<>();
        stage.shownSchema()
                .fields()
                .forEach(field -> fields.put(field.name(), field.type().toString()));
        return new PreviewState.StageView(
                stage.name(),
                stage.type(),
                roleOf(stage),
                stage.inputs().stream()
                        .limit(stage.ownInputs())
                        .map(Port::toString)
                        .toList(),
                fields);
    }

    private static PreviewState.Counts counts(Map<String, StageCounts> counts) {
        Map<String, Map<String, Long>> stages = new LinkedHashMap<>();
        counts.forEach((stage, each) -> stages.put(stage, each.toMap()));
        return new PreviewState.Counts(Instant.now(), stages);
    }

    @Override
    public void note(String message) {
        try {
            store.log(id, deployment.secrets().hide(message));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void jobFinished(List<String> attempts, Map<String, StageCounts> counts) {
        try {
            store.update(id, state -> state.afterJob(attempts, counts(counts)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
