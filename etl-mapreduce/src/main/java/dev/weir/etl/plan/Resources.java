package dev.weir.etl.plan;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** What the planner may spend, from Hadoop's configuration and, for a local run, from this process. */
public record Resources(Configuration configuration) {
    /** If this property is false, the planner's optimisations are off: for example, no field is left undecoded and no join is broadcast. */
    public static final String OPTIMISE = "weir.optimize";

    /** The heap that the stages of one task may hold on to. */
    public static final String TASK_MEMORY = "weir.task.memory";

    /** The property for the most rows in a batch. Results must not depend on it, and tests vary it to check that. */
    public static final String BATCH_ROWS = "weir.batch.rows";

    /** The most bytes that are broadcast in one run. */
    public static final String BROADCAST_BYTES = "weir.broadcast.bytes";

    /** Where runs keep their scratch files. On a cluster it must be a folder that every task can reach. */
    public static final String SCRATCH = "weir.scratch";

    /** The property that overrides the working directory when a run checks whether a dead run was started from the same directory. */
    public static final String WORKING_DIRECTORY = "weir.working-directory";

    /** The namespace that a run belongs to. */
    public static final String NAMESPACE = "weir.namespace";

    /** How many runs share this process's heap, as in a server. */
    public static final String RUNS_IN_PROCESS = "weir.runs.in-process";

    /** The most local jobs of one run that execute at the same time. */
    public static final int LOCAL_JOBS = 2;

    private static final String SPLIT_BYTES = "mapreduce.input.fileinputformat.split.maxsize";
    private static final long MEGABYTE = 1 << 20;
    private static final int MAX_REDUCERS = 999;
    /** Each task costs a commit, a report, and a fetch by every reducer. Past this many, splits grow instead. */
    private static final int MAX_MAPPERS = 10_000;

    public boolean isLocal() {
        return configuration
                .get(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME)
                .equals(MRConfig.LOCAL_FRAMEWORK_NAME);
    }

    /** One run's scratch folder. */
    public Path scratch(String runId) throws IOException {
        String fallback = isLocal()
                ? "file:" + System.getProperty("java.io.tmpdir") + "/weir-" + System.getProperty("user.name")
                : FileSystem.get(configuration).getHomeDirectory() + "/.weir/scratch";
        return new Path(FileSystems.qualify(configuration.get(SCRATCH, fallback), configuration), runId);
    }

    public int batchRows() {
        return Math.max(1, Math.min(configuration.getInt(BATCH_ROWS, TaskContext.DEFAULT_BATCH_ROWS), 1 << 16));
    }

    public boolean optimises() {
        return configuration.getBoolean(OPTIMISE, true);
    }

    /** Returns how many tasks of one local job run at once: one for each core, as far as the heap allows. */
    public int slots() {
        return (int) Math.max(
                1,
                Math.min(
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.getRuntime().maxMemory() / (128 * MEGABYTE)));
    }

    /**
     * Returns the bytes that a task's stages may hold. The default is a third of the task's share of the heap, up to 256 MB. The rest is
     * for Hadoop's buffers, growing arrays and the garbage collector.
     */
    public long taskMemory() {
        long heap = isLocal()
                ? Runtime.getRuntime().maxMemory() / slots() / LOCAL_JOBS / configuration.getInt(RUNS_IN_PROCESS, 1)
                : Math.min(
                                containerMegabytes(MRJobConfig.MAP_MEMORY_MB),
                                containerMegabytes(MRJobConfig.REDUCE_MEMORY_MB))
                        * MEGABYTE
                        * 3
                        / 4;
        return size(TASK_MEMORY, Math.min(heap / 3, 256 * MEGABYTE));
    }

    private long containerMegabytes(String key) {
        long megabytes = size(key, -1);
        return megabytes > 0 ? megabytes : 1024;
    }

    /**
     * Returns the most bytes that may be broadcast. The default is a quarter of a task's memory, since a join's hash table takes about four
     * times the bytes that it is built from.
     */
    public long broadcastBytes() {
        return optimises() ? size(BROADCAST_BYTES, taskMemory() / 4) : 0;
    }

    /**
     * Returns the split size for an input of {@code input} bytes, in a job that reads {@code total} bytes in all. In a local job, each slot
     * gets an equal share of each input.
     */
    public long splitBytes(long input, long total) {
        long rounds = input / (MEGABYTE * 1024 * slots()) + 1;
        return Math.max(
                1,
                size(
                        SPLIT_BYTES,
                        isLocal()
                                ? Math.max(8 * MEGABYTE, input / (slots() * rounds) + 1)
                                : Math.max(256 * MEGABYTE, total / MAX_MAPPERS)));
    }

    /** Returns the number of reducers for a shuffle of this size. An explicit {@code mapreduce.job.reduces} takes precedence. */
    public int reducers(long bytes) {
        String[] sources = configuration.getPropertySources(MRJobConfig.NUM_REDUCES);
        if (sources != null && !sources[0].equals("mapred-default.xml") && size(MRJobConfig.NUM_REDUCES, 0) > 0) {
            return (int) Math.min(size(MRJobConfig.NUM_REDUCES, 1), Short.MAX_VALUE);
        }
        return (int)
                (isLocal()
                        ? Math.min(slots(), bytes / (16 * MEGABYTE) + 1)
                        : Math.min(MAX_REDUCERS, bytes / (512 * MEGABYTE) + 1));
    }

    private long size(String key, long fallback) {
        try {
            return configuration.getLongBytes(key, fallback);
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    "The property " + key + " needs a number, not \"" + configuration.get(key) + "\".", e);
        }
    }
}
