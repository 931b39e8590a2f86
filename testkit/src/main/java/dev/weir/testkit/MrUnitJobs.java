package dev.weir.testkit;

import static java.util.Objects.requireNonNull;

import dev.weir.etl.job.InlineJobs;
import dev.weir.etl.job.MapInputFormat;
import dev.weir.etl.job.StagingOutputFormat;
import dev.weir.etl.shuffle.FramePartitioner;
import dev.weir.etl.task.ETLMapper;
import dev.weir.etl.task.ETLReducer;
import dev.weir.etl.task.MapInput;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.mrunit.mapreduce.MapDriver;
import org.apache.hadoop.mrunit.mapreduce.ReduceDriver;
import org.apache.hadoop.mrunit.types.Pair;
import org.apache.hadoop.util.ReflectionUtils;
import org.mockito.Mockito;

/** Runs a job's tasks one after another under MRUnit's drivers, with the job's own splits, partitioner and committer. */
public final class MrUnitJobs implements InlineJobs {
    /**
     * If this property is true, each task first runs a task attempt whose output is thrown away, as that of a speculative attempt would be.
     */
    static final String TWICE = "weir.testkit.twice";

    private interface Task<T> {
        T attempt(TaskAttemptID id) throws IOException;
    }

    @Override
    public void run(Job job) throws IOException {
        Configuration configuration = job.getConfiguration();
        JobID id = new JobID("mrunit" + UUID.randomUUID().toString().substring(0, 8), 1);
        List<InputSplit> splits = new MapInputFormat().getSplits(job);
        configuration.setInt(MRJobConfig.NUM_MAPS, splits.size());
        configuration.setStrings(
                "io.serializations", WritableSerialization.class.getName(), JavaSerialization.class.getName());
        OutputCommitter committer = committer(configuration, new TaskAttemptID(new TaskID(id, TaskType.MAP, 0), 0));
        committer.setupJob(new JobContextImpl(configuration, id));

        FramePartitioner partitioner = job.getNumReduceTasks() == 0
                ? null
                : ReflectionUtils.newInstance(FramePartitioner.class, configuration);
        List<Map<BytesWritable, List<BytesWritable>>> shuffled =
                Stream.<Map<BytesWritable, List<BytesWritable>>>generate(TreeMap::new)
                        .limit(job.getNumReduceTasks())
                        .toList();
        for (int index = 0; index < splits.size(); index++) {
            InputSplit split = splits.get(index);
            for (Pair<BytesWritable, BytesWritable> frame : task(
                    configuration,
                    new TaskID(id, TaskType.MAP, index),
                    attempt -> map(split, configuration, attempt))) {
                shuffled.get(requireNonNull(partitioner)
                                .getPartition(frame.getFirst(), frame.getSecond(), shuffled.size()))
                        .computeIfAbsent(frame.getFirst(), key -> new ArrayList<>())
                        .add(frame.getSecond());
            }
        }
        for (int index = 0; index < shuffled.size(); index++) {
            Map<BytesWritable, List<BytesWritable>> groups = shuffled.get(index);
            task(
                    configuration,
                    new TaskID(id, TaskType.REDUCE, index),
                    attempt -> reduce(groups, configuration, attempt));
        }
        committer.commitJob(new JobContextImpl(configuration, id));
    }

    private static OutputCommitter committer(Configuration configuration, TaskAttemptID attempt) {
        return new StagingOutputFormat<>().getOutputCommitter(new TaskAttemptContextImpl(configuration, attempt));
    }

    private static <T> T task(Configuration configuration, TaskID id, Task<T> task) throws IOException {
        for (int number = 0; ; number++) {
            TaskAttemptID attempt = new TaskAttemptID(id, number);
            OutputCommitter committer = committer(configuration, attempt);
            TaskAttemptContext context = new TaskAttemptContextImpl(configuration, attempt);
            committer.setupTask(context);
            T result = task.attempt(attempt);
            if (number > 0 || !configuration.getBoolean(TWICE, false)) {
                committer.commitTask(context);
                return result;
            }
            committer.abortTask(context);
        }
    }

    @SuppressWarnings("deprecation") // MRUnit's own configuration would reread Hadoop's defaults for each task.
    private static void configure(
            org.apache.hadoop.mrunit.TestDriver<?, ?, ?> driver, Configuration job, TaskAttemptID attempt) {
        Configuration own = new Configuration(job);
        own.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
        driver.setConfiguration(own);
    }

    private static List<Pair<BytesWritable, BytesWritable>> map(
            InputSplit split, Configuration job, TaskAttemptID attempt) throws IOException {
        MapDriver<NullWritable, MapInput, BytesWritable, BytesWritable> driver =
                MapDriver.newMapDriver(new ETLMapper());
        configure(driver, job, attempt);
        // MRUnit requires some input, so it gets a dummy. The mapper reads from the real reader, which repeats a piece
        // until it has been
        // read.
        driver.addInput(NullWritable.get(), new MapInput(0, new MapInput.Stored(URI.create("unused"), 0)));
        try (RecordReader<NullWritable, MapInput> reader =
                new MapInputFormat().createRecordReader(split, new TaskAttemptContextImpl(job, attempt))) {
            Mapper<NullWritable, MapInput, BytesWritable, BytesWritable>.Context context = driver.getContext();
            Mockito.doAnswer(call -> reader.nextKeyValue()).when(context).nextKeyValue();
            Mockito.doAnswer(call -> reader.getCurrentValue()).when(context).getCurrentValue();
            return driver.run();
        } catch (InterruptedException e) {
            throw new InterruptedIOException("Interrupted in a mapper");
        } finally {
            release(driver.getContext());
        }
    }

    private static boolean reduce(
            Map<BytesWritable, List<BytesWritable>> groups, Configuration job, TaskAttemptID attempt)
            throws IOException {
        ReduceDriver<BytesWritable, BytesWritable, NullWritable, NullWritable> driver =
                ReduceDriver.newReduceDriver(new ETLReducer());
        configure(driver, job, attempt);
        groups.forEach(driver::addInput);
        if (groups.isEmpty()) {
            // MRUnit refuses to run with no input, and a reducer that gets none may still have a record to give.
            driver.addInput(new BytesWritable(), List.of(new BytesWritable()));
            Reducer<BytesWritable, BytesWritable, NullWritable, NullWritable>.Context context = driver.getContext();
            try {
                Mockito.doReturn(false).when(context).nextKey();
            } catch (InterruptedException e) {
                throw new InterruptedIOException("Interrupted in a reducer");
            }
        }
        try {
            driver.run();
        } finally {
            release(driver.getContext());
        }
        return true;
    }

    /**
     * Resets a mocked context. Mockito keeps a mock for as long as its own answers refer to it, and with it the task's configuration. A
     * thousand runs would fill the heap.
     */
    private static void release(Object context) {
        Mockito.reset(context);
    }
}
