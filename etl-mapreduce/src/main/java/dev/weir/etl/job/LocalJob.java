package dev.weir.etl.job;

import dev.weir.etl.plan.Resources;
import dev.weir.etl.security.Identity;
import dev.weir.values.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a job's tasks on threads of this process, with the mapper, reducer, splits, partitioner and committer that it would have on a
 * cluster. Hadoop's {@code LocalJobRunner} does the same, but first writes the configuration as XML twice and parses it again, which takes
 * longer than a small job's work.
 */
public final class LocalJob implements StartedJob {
    private static final Logger LOG = LoggerFactory.getLogger(LocalJob.class);

    private final JobContext job;
    private final List<LocalTask> mappers = new ArrayList<>();
    private final List<LocalTask> reducers = new ArrayList<>();
    private final List<Path> mapOutputs = new ArrayList<>();
    private final AtomicReference<Throwable> failure = new AtomicReference<>();
    private volatile boolean isComplete;

    private LocalJob(Job built, Path folder) throws IOException {
        job = new JobContextImpl(
                built.getConfiguration(),
                new JobID("local" + ThreadLocalRandom.current().nextLong(Long.MAX_VALUE), 1));
        List<InputSplit> splits = new MapInputFormat().getSplits(job);
        job.getConfiguration().setInt(MRJobConfig.NUM_MAPS, splits.size());
        for (int index = 0; index < splits.size(); index++) {
            mapOutputs.add(folder.resolve(job.getJobID() + "-map-" + index));
            mappers.add(LocalTask.mapper(job, index, splits.get(index), mapOutputs.get(index)));
        }
        for (int index = 0; index < job.getNumReduceTasks(); index++) {
            reducers.add(LocalTask.reducer(job, index, mapOutputs));
        }
    }

    /**
     * Whether this class can run the job: the job must be local, and must not encrypt its intermediate data, which only Hadoop's own
     * shuffle can do.
     */
    public static boolean canRun(Configuration configuration) {
        return new Resources(configuration).isLocal()
                && !configuration.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false);
    }

    /**
     * @param folder where the mappers keep their output for the reducers
     * @param whenComplete is called from another thread
     */
    public static StartedJob start(Job built, Path folder, Runnable whenComplete) throws IOException {
        LocalJob job = new LocalJob(built, folder);
        LOG.info(
                "Started {} with {} mappers and {} reducers",
                built.getJobName(),
                job.mappers.size(),
                job.reducers.size());
        Threads.named("weir-job")
                .newThread(() -> {
                    try {
                        job.attempt(job::run);
                    } finally {
                        job.isComplete = true;
                        whenComplete.run();
                    }
                })
                .start();
        return job;
    }

    /** Does some work as the run's user, unless the job has failed. If the work fails, so does the job. */
    private void attempt(Identity.Work<?> work) {
        try {
            if (failure.get() == null) {
                Identity.of(job.getConfiguration()).run(work);
            }
        } catch (IOException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
            LOG.error("{} failed", job.getJobName(), e);
        }
    }

    /**
     * Runs the tasks and commits the job. A failed job is not aborted, since its files are deleted with the run's scratch and staging
     * folders.
     */
    private boolean run() throws IOException {
        OutputCommitter committer = StagingOutputFormat.committerOf(job);
        ExecutorService threads =
                Executors.newFixedThreadPool(new Resources(job.getConfiguration()).slots(), Threads.named("weir-task"));
        try {
            committer.setupJob(job);
            runAll(mappers, threads);
            runAll(reducers, threads);
            if (failure.get() == null) {
                committer.commitJob(job);
            }
            return true;
        } finally {
            threads.shutdown();
            mapOutputs.forEach(file -> FileUtils.deleteQuietly(file.toFile()));
        }
    }

    /**
     * Runs the tasks and waits for all of them, even if this thread is interrupted, so that no task is running once the job is complete.
     */
    private void runAll(List<LocalTask> tasks, ExecutorService threads) {
        CompletableFuture.allOf(tasks.stream()
                        .map(task -> CompletableFuture.runAsync(() -> attempt(task), threads))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private static float progressOf(List<LocalTask> tasks) {
        return (float) tasks.stream().mapToDouble(LocalTask::progress).average().orElse(0);
    }

    @Override
    public float mapProgress() {
        return progressOf(mappers);
    }

    @Override
    public float reduceProgress() {
        return progressOf(reducers);
    }

    @Override
    public boolean isComplete() {
        return isComplete;
    }

    @Override
    public boolean isSuccessful() {
        return isComplete && failure.get() == null;
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure.get());
    }

    @Override
    public Optional<Job> submitted() {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
