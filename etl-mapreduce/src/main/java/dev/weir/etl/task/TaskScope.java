package dev.weir.etl.task;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.etl.jar.LinkageErrors;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.security.Identity;
import dev.weir.etl.shuffle.KeySample;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The state of one task attempt: its place in the job, its counts, its scratch files, and whether its work is still wanted. */
final class TaskScope {
    private static final Logger LOG = LoggerFactory.getLogger(TaskScope.class);
    private static final long TICK_BYTES = 1 << 20;
    private static final long FLAG_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Flags are checked less often on a cluster, where each check is a call to the name node and YARN stops tasks itself. */
    private static final long CLUSTER_FLAG_CHECK_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Configuration configuration;
    private final Runnable progress;
    private final TaskPlan plan;
    private final TaskAttemptID attempt;
    private final boolean local;
    private final int batchRows;
    private final long started = System.nanoTime();
    private final PreviewLink.Connection preview;
    private final Map<Integer, StageCounts> counts = new TreeMap<>();
    private final Map<Integer, List<Serializable>> findings = new TreeMap<>();
    private final Map<Integer, String> messages = new TreeMap<>();
    private final Map<Integer, KeySample> samples = new TreeMap<>();
    private final List<java.nio.file.Path> temporaryFiles = new ArrayList<>();

    private final IdentityHashMap<Throwable, String> crashes = new IdentityHashMap<>();
    private TaskReport.@Nullable Fault fault;
    private boolean voided;
    private boolean stopped;

    private long untilTick;
    private long lastCheck;

    /** A task's work. */
    interface Work {
        void run(TaskScope task) throws IOException, InterruptedException;
    }

    /** A part of a task's work. */
    interface Part {
        void run() throws IOException;
    }

    private TaskScope(org.apache.hadoop.mapreduce.TaskAttemptContext context) throws IOException {
        this.configuration = context.getConfiguration();
        this.progress = context::progress;
        this.plan = TaskPlan.from(configuration, context::getCredentials);
        this.attempt = TaskAttemptID.forName(configuration.get(MRJobConfig.TASK_ATTEMPT_ID));
        this.local = new Resources(configuration).isLocal();
        this.batchRows = new Resources(configuration).batchRows();
        this.voided = plan.scanOnly();
        this.preview = plan.preview().connect(attempt, configuration);
    }

    /** Runs a task from its configuration alone, and leaves the reason for the driver if it fails. */
    static void run(org.apache.hadoop.mapreduce.TaskAttemptContext context, Work work) throws IOException {
        if (new Resources(context.getConfiguration()).isLocal()) {
            // From Java 24 on, the local runner's threads may not inherit the run's user.
            Identity.of(context.getConfiguration()).run(() -> {
                runHere(context, work);
                return true;
            });
        } else {
            runHere(context, work);
        }
    }

    private static void runHere(org.apache.hadoop.mapreduce.TaskAttemptContext context, Work work) throws IOException {
        TaskScope task = new TaskScope(context);
        try (PreviewLink.Connection unused = task.preview) {
            try {
                task.checkFlags();
                work.run(task);
            } catch (IOException | RuntimeException | Error e) {
                String reason = task.recordFailure(e);
                if (!task.plan.secrets().isEmpty()) {
                    // Hadoop logs what is thrown and keeps it in the job's history, so only the reason, with its
                    // secrets hidden, is thrown.
                    throw new IOException(reason);
                }
                throw e;
            }
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            for (java.nio.file.Path file : task.temporaryFiles) {
                Files.deleteIfExists(file);
            }
        }
    }

    private String recordFailure(Throwable failure) {
        if (stopped) {
            return "The job was stopped";
        }
        LOG.error(
                "{} failed: {}",
                attempt,
                plan.secrets().hide(org.apache.hadoop.util.StringUtils.stringifyException(failure)));
        String reason = plan.secrets()
                .hide(
                        failure instanceof UserException user
                                ? user.reason()
                                : failure instanceof OutOfMemoryError
                                        ? "A task ran out of memory. Give it more heap, or lower "
                                                + Resources.TASK_MEMORY + "."
                                        : describeCrash(failure));
        try {
            plan.folder().recordFailure(attempt, reason, configuration);
            preview.log("", reason);
            if (local) {
                plan.folder().raise(JobFolder.Flag.STOP, configuration);
            }
        } catch (IOException | UncheckedIOException e) {
            failure.addSuppressed(e);
        }
        return reason;
    }

    private String describeCrash(Throwable failure) {
        String stage = crashes.get(failure);
        String advice = LinkageErrors.advice(failure);
        return "A task failed" + (stage == null ? "" : " in stage \"" + stage + "\"") + ": " + failure
                + (advice.isEmpty() ? "" : "." + advice);
    }

    /** Notes the stage that threw an unexpected exception. The exception then passes through the stages before it, so the first note counts. */
    void crashedIn(int step, Throwable failure) {
        crashes.putIfAbsent(failure, plan.steps().get(step).name());
    }

    static IOException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IOException("The task was interrupted", cause);
    }

    /** Closes each, and throws the first failure. */
    static void closeAll(List<? extends Closeable> resources) throws IOException {
        IOException first = null;
        for (Closeable resource : resources) {
            try {
                resource.close();
            } catch (IOException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    Configuration configuration() {
        return configuration;
    }

    TaskPlan plan() {
        return plan;
    }

    PreviewLink.Connection preview() {
        return preview;
    }

    int batchRows() {
        return batchRows;
    }

    TaskAttemptID attemptId() {
        return attempt;
    }

    StageCounts counts(int step) {
        return plan.steps().get(step).isReread()
                ? new StageCounts()
                : counts.computeIfAbsent(step, unused -> new StageCounts());
    }

    KeySample sample(int step) {
        int tasks = configuration.getInt(
                attempt.getTaskType() == TaskType.MAP ? MRJobConfig.NUM_MAPS : MRJobConfig.NUM_REDUCES, 1);
        return samples.computeIfAbsent(
                step,
                unused -> new KeySample(
                        plan.steps().get(step).sharing().buckets(),
                        attempt.getTaskID().getId(),
                        tasks));
    }

    /**
     * Returns the path for an output file, which becomes part of the folder's output only if this task attempt commits. The names sort in
     * the order of the tasks.
     */
    Path outputFile(Path folder, String prefix) throws IOException {
        String task = (attempt.getTaskType() == TaskType.MAP ? "m" : "r")
                + Integer.toString(1_000_000_000 + attempt.getTaskID().getId()).substring(1);
        return new Path(
                FileSystems.isObjectStore(folder)
                        ? new Path(folder, attempt.toString())
                        : FileOutputCommitter.getTaskAttemptPath(
                                new org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl(configuration, attempt),
                                folder),
                prefix + task);
    }

    java.nio.file.Path temporaryFile() throws IOException {
        // A container's own temporary folder is on the disks that YARN was given, and goes when the container does.
        java.nio.file.Path file =
                local ? Files.createTempFile(plan.folder().local(), "spill", "") : Files.createTempFile("spill", "");
        temporaryFiles.add(file);
        return file;
    }

    /** Records that about this many bytes were processed. Now and then it reports progress to Hadoop, and checks the job's flags. */
    void tick(long bytes) throws IOException {
        untilTick -= bytes;
        if (untilTick <= 0) {
            untilTick = TICK_BYTES;
            progress.run();
            if (System.nanoTime() - lastCheck > (local ? FLAG_CHECK_NANOS : CLUSTER_FLAG_CHECK_NANOS)) {
                checkFlags();
            }
        }
    }

    private void checkFlags() throws IOException {
        lastCheck = System.nanoTime();
        if (plan.folder().isRaised(JobFolder.Flag.STOP, configuration)) {
            stopped = true;
            throw new IOException("The job was stopped");
        }
        voided = voided || plan.folder().isRaised(JobFolder.Flag.VOID, configuration);
    }

    boolean wantsRecords() {
        return !voided;
    }

    /** Tells this task and the job's other tasks that the job's output will be thrown away. */
    void voidOutput() throws IOException {
        if (!voided) {
            voided = true;
            plan.folder().raise(JobFolder.Flag.VOID, configuration);
        }
    }

    /** Keeps the task's first fault. The task goes on, as only the driver can tell whether a wrong guess caused it. */
    void fault(int step, boolean rejected, String reason, RecordPosition place) throws IOException {
        // A preview runs on after a reject, to show what becomes of the rest of its sample.
        boolean goesOn = (rejected || plan.steps().get(step).isGate())
                && preview.context().isPreviewEnabled();
        // One branch gets a whole batch before the next does, so the fault of an earlier record may be found later.
        boolean isEarlier = fault != null
                && !goesOn
                && !place.file().isEmpty()
                && place.file().equals(fault.file())
                && place.offset() < fault.offset();
        if (fault == null || isEarlier || (!goesOn && !voided)) {
            fault = new TaskReport.Fault(step, rejected, reason, place.file(), place.offset());
        }
        if (!goesOn) {
            voidOutput();
        }
    }

    /**
     * Runs part of a step's work. A {@link UserException} is recorded as a fault, so that it does not crash the task and make YARN retry
     * it.
     */
    void attempt(int step, Part part) throws IOException {
        try {
            part.run();
        } catch (UserException e) {
            fault(step, false, e.reason(), RecordPosition.NONE);
        } catch (RuntimeException | LinkageError e) {
            crashedIn(step, e);
            throw e;
        }
    }

    void found(int step, Serializable finding) {
        findings.computeIfAbsent(step, unused -> new ArrayList<>()).add(finding);
    }

    void sendCommitMessage(int step, String message) {
        messages.put(step, message);
    }

    /** Tells Hadoop that the task is alive. */
    void progress() {
        progress.run();
    }

    void report(int root) throws IOException {
        ObjectSerializer.write(
                outputFile(plan.folder().output(), TaskReport.PREFIX),
                new TaskReport(
                        attempt.toString(),
                        Duration.ofNanos(System.nanoTime() - started),
                        root,
                        counts,
                        findings,
                        messages,
                        fault,
                        voided,
                        samples),
                configuration);
    }
}
