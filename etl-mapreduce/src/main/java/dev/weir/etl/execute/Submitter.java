package dev.weir.etl.execute;

import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.job.InlineJobs;
import dev.weir.etl.job.JobBuilder;
import dev.weir.etl.job.LocalJob;
import dev.weir.etl.job.StartedJob;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plan.Segment;
import dev.weir.etl.shuffle.KeySample;
import dev.weir.etl.shuffle.Ranges;
import dev.weir.etl.task.JobFolder;
import dev.weir.etl.task.PreviewLink;
import dev.weir.etl.task.TaskPlan;
import dev.weir.etl.task.TaskReport;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Builds and starts each job of one plan, passing it the output of the jobs before it.
 *
 * @param folder the round's scratch folder
 * @param partFolders gives the folder in which a sink's parts are staged, from the stage's name and the job's number
 */
public record Submitter(
        String runId,
        Instant started,
        Pipeline pipeline,
        Plan plan,
        Path folder,
        BiFunction<String, Integer, Path> partFolders,
        PreviewLink preview) {
    boolean isPreview() {
        return preview != PreviewLink.None.INSTANCE;
    }

    /** Returns the folder in which a sink that is not a file sink may stage its output. */
    public static Path sinkFolder(Path round, int stage) {
        return new Path(round, "sink-" + stage);
    }

    public JobFolder folderOf(int job) {
        return new JobFolder(new Path(folder, "job-" + job).toUri());
    }

    /** The frames that earlier jobs stored for a step. */
    private List<FileStatus> stored(int step, JobPlan reader) throws IOException {
        List<FileStatus> files = new ArrayList<>();
        for (int job : reader.after()) {
            files.addAll(folderOf(job).frames(step, pipeline.configuration()));
        }
        return files;
    }

    private List<Integer> broadcasts(JobPlan job) {
        return job.steps().stream()
                .filter(step -> plan.steps().get(step).sharing().broadcast() >= 0)
                .toList();
    }

    /** The id of the first of the job's broadcast joins whose input, now that it is stored, would not fit in a task. */
    Optional<String> tooLargeToBroadcast(JobPlan job) throws IOException {
        long room = new Resources(pipeline.configuration()).broadcastBytes();
        for (int step : broadcasts(job)) {
            room -= stored(step, job).stream().mapToLong(FileStatus::getLen).sum();
            if (room < 0) {
                return Optional.of(plan.steps().get(step).id());
            }
        }
        return Optional.empty();
    }

    /** @param earlier the reports of the jobs that have finished */
    private Job build(JobPlan job, Stream<TaskReport> earlier) throws IOException {
        Resources resources = new Resources(pipeline.configuration());
        Map<Integer, URI> sinkFolders = new TreeMap<>();
        for (int step : job.steps()) {
            if (plan.steps().get(step).writesFiles()) {
                sinkFolders.put(
                        step,
                        partFolders
                                .apply(plan.steps().get(step).name(), job.number())
                                .toUri());
            } else if (plan.steps().get(step).publishesItself()) {
                sinkFolders.put(
                        step,
                        sinkFolder(folder, plan.steps().get(step).owner().stage())
                                .toUri());
            }
        }
        Map<Integer, List<URI>> broadcasts = new TreeMap<>();
        for (int step : broadcasts(job)) {
            broadcasts.put(
                    step,
                    stored(step, job).stream()
                            .map(file -> file.getPath().toUri())
                            .toList());
        }
        int shuffle = job.shuffle().map(Segment::root).orElse(-1);
        TaskPlan tasks = new TaskPlan(
                runId,
                started,
                plan.stepsFor(job),
                shuffle,
                shuffle < 0
                        ? Ranges.WHOLE
                        : KeySample.ranges(
                                earlier.map(report -> report.samples().get(shuffle))
                                        .filter(Objects::nonNull)
                                        .toList(),
                                plan.steps().get(shuffle).sharing().buckets()),
                plan.scanOnly(),
                folderOf(job.number()),
                sinkFolders,
                broadcasts,
                resources.taskMemory(),
                pipeline.secrets(),
                preview.forJob(job.number()));
        return new JobBuilder(
                        "weir " + pipeline.name() + " " + job.number() + "/"
                                + plan.jobs().size(),
                        job,
                        tasks,
                        resources)
                .build(shuffle < 0 ? List.of() : stored(shuffle, job));
    }

    /**
     * Starts a job. Returns empty if the job was run by {@link InlineJobs}, and so has already finished.
     *
     * @param whenComplete is called when a {@link LocalJob} ends. Other jobs have to be polled
     */
    Optional<StartedJob> start(JobPlan job, Stream<TaskReport> earlier, Runnable whenComplete) throws IOException {
        Job built = build(job, earlier);
        Configuration configuration = built.getConfiguration();
        Class<? extends InlineJobs> inline = configuration.getClass(InlineJobs.KEY, null, InlineJobs.class);
        if (inline != null) {
            ReflectionUtils.newInstance(inline, configuration).run(built);
            return Optional.empty();
        }
        return Optional.of(
                LocalJob.canRun(configuration)
                        ? LocalJob.start(built, folderOf(job.number()).local(), whenComplete)
                        : StartedJob.submit(built));
    }
}
