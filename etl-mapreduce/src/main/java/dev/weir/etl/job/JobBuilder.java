package dev.weir.etl.job;

import dev.weir.api.UserException;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.etl.jar.ClusterClasses;
import dev.weir.etl.plan.JobPlan;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plan.Segment;
import dev.weir.etl.plan.Step;
import dev.weir.etl.shuffle.FramePartitioner;
import dev.weir.etl.task.ETLMapper;
import dev.weir.etl.task.ETLReducer;
import dev.weir.etl.task.MapInput;
import dev.weir.etl.task.TaskPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Builds one Hadoop job. */
public record JobBuilder(String name, JobPlan job, TaskPlan tasks, Resources resources) {
    private static final long MEGABYTE = 1 << 20;
    /**
     * The factor by which the size of stored records is multiplied to estimate their size in a source, since stored records are compact.
     */
    private static final int STORED_SAVING = 16;

    /** @param stored the frames that earlier jobs left for this one's shuffle */
    public Job build(List<FileStatus> stored) throws IOException {
        // Hadoop would expand ${...} in the job's name as a property or an environment variable.
        Job built = Job.getInstance(resources.configuration(), name.replace("${", "$ {"));
        Configuration configuration = built.getConfiguration();
        tasks.putIn(configuration, built.getCredentials());
        built.setMapperClass(ETLMapper.class);
        built.setInputFormatClass(MapInputFormat.class);
        built.setOutputFormatClass(StagingOutputFormat.class);
        setInput(stored, configuration);
        StagingOutputFormat.setFolders(
                Stream.concat(
                                tasks.sinkFolders().entrySet().stream()
                                        .filter(sink ->
                                                tasks.steps().get(sink.getKey()).writesFiles())
                                        .map(Map.Entry::getValue)
                                        .filter(folder -> !FileSystems.isObjectStore(new Path(folder))),
                                Stream.of(tasks.folder().output().toUri()))
                        .toList(),
                configuration);
        built.setNumReduceTasks(0);
        if (tasks.shuffle() >= 0) {
            setShuffle(built, tasks.steps().get(tasks.shuffle()), stored);
        }
        configuration.setBoolean("mapreduce.client.genericoptionsparser.used", true);
        if (resources.isLocal()) {
            configuration.setInt("io.file.buffer.size", 64 << 10);
            if (!LocalJob.canRun(configuration)) {
                tuneLocalJobRunner(configuration);
            }
        } else {
            built.setJarByClass(ETLMapper.class);
            new JobResources(job, tasks).addTo(built);
            TaskOptions.addTo(configuration);
            NioLocalFileSystem.forget(configuration);
            // Weir's own Jackson must win over the cluster's, which may be far older.
            configuration.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);

            configuration.setIfUnset(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES, ClusterClasses.list());
            // Hadoop would call a job a success though some of its tasks, and their rows, were lost.
            configuration.setInt(MRJobConfig.MAP_FAILURES_MAX_PERCENT, 0);
            configuration.setInt(MRJobConfig.REDUCE_FAILURES_MAXPERCENT, 0);
            // Mappers commit output too, so one that is running again must finish even if no reducer needs it.
            configuration.setBoolean(MRJobConfig.FINISH_JOB_WHEN_REDUCERS_DONE, false);
            // Hadoop would choose uber mode by the splits' lengths, but Weir's split lengths only encode the order of
            // the splits.
            configuration.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
        }
        return built;
    }

    private void setInput(List<FileStatus> stored, Configuration configuration) throws IOException {
        long storedBytes = stored.stream().mapToLong(FileStatus::getLen).sum();
        long total = storedBytes
                + job.sources().stream()
                        .mapToLong(segment -> source(segment).bytes())
                        .sum();
        List<MapInput[]> mappers = new ArrayList<>();
        for (Segment segment : job.sources()) {
            long splitBytes = resources.splitBytes(source(segment).bytes(), total);
            mappers.addAll(MapInputFormat.pack(
                    source(segment).splits(splitBytes, resources.configuration()).stream()
                            .map(split -> new MapInput(segment.root(), split))
                            .toList(),
                    splitBytes));
        }
        mappers.addAll(MapInputFormat.pack(
                stored.stream()
                        .map(file -> new MapInput(
                                tasks.shuffle(),
                                new MapInput.Stored(file.getPath().toUri(), file.getLen())))
                        .toList(),
                resources.splitBytes(storedBytes, total)));
        MapInputFormat.setMappers(mappers, new Path(tasks.folder().path(), "splits"), configuration);
    }

    private Source source(Segment segment) {
        return tasks.steps().get(segment.root()).asSource();
    }

    /**
     * Returns the number of reducers. The planner's estimate errs on the large side, so if all the shuffle's records have already been
     * stored, their real size may lower the number.
     */
    private int reducers(Step step, List<FileStatus> stored) {
        long bytes =
                STORED_SAVING * stored.stream().mapToLong(FileStatus::getLen).sum();
        return job.sources().isEmpty()
                ? Math.min(step.sharing().reducers(), resources.reducers(bytes))
                : step.sharing().reducers();
    }

    private void setShuffle(Job built, Step step, List<FileStatus> stored) {
        built.setReducerClass(ETLReducer.class);
        built.setNumReduceTasks(reducers(step, stored));
        built.setMapOutputKeyClass(BytesWritable.class);
        built.setMapOutputValueClass(BytesWritable.class);
        built.setPartitionerClass(FramePartitioner.class);
        FramePartitioner.setBuckets(
                built.getConfiguration(),
                tasks.ranges().isWhole()
                        ? step.sharing().buckets()
                        : tasks.ranges().count());
        if (resources.isLocal()) {
            // A local mapper's sections are never merged on disk, so a small buffer that makes more of them costs
            // little.
            long most = Math.min(8, tasks.memory() / 2 / MEGABYTE);
            built.getConfiguration().setLong(MRJobConfig.IO_SORT_MB, Math.max(1, most));
        }
    }

    /** Adjusts the defaults of Hadoop's local runner, which assume that a task has a heap to itself. Here all tasks share this process. */
    private void tuneLocalJobRunner(Configuration configuration) {
        String scratch = tasks.folder().local().toString();
        if (scratch.contains(",") || scratch.contains("${")) {
            throw new UserException("Hadoop cannot work in " + scratch + ", which has a comma or a ${ in it. Set "
                    + Resources.SCRATCH + " to another folder.");
        }
        configuration.set("mapreduce.jobtracker.staging.root.dir", scratch + "/staging");
        configuration.set(MRConfig.LOCAL_DIR, scratch + "/local");
        configuration.setInt("mapreduce.local.map.tasks.maximum", resources.slots());
        configuration.setInt("mapreduce.local.reduce.tasks.maximum", resources.slots());
        configuration.setInt(MRJobConfig.TASK_PROGRESS_REPORT_INTERVAL, 200);
        // The -libjars are on this process's class path already, and the runner would link them into the working
        // directory.
        configuration.unset("tmpjars");
    }
}
