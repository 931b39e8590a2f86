package dev.weir.etl.job;

import dev.weir.etl.security.Identity;
import dev.weir.etl.task.ETLMapper;
import dev.weir.etl.task.ETLReducer;
import dev.weir.etl.task.MapInput;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.counters.GenericCounter;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.lib.reduce.WrappedReducer;
import org.apache.hadoop.mapreduce.task.MapContextImpl;
import org.apache.hadoop.mapreduce.task.ReduceContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** A task of a {@link LocalJob}, which gets only one task attempt. Its output is committed if it ends without a failure. */
final class LocalTask implements Identity.Work<Boolean> {
    private final JobContext job;
    private final TaskAttemptID attempt;
    private final Body body;
    private volatile float progress;

    private interface Body {
        void run(LocalTask task, TaskAttemptContext context, OutputCommitter committer)
                throws IOException, InterruptedException;
    }

    private LocalTask(JobContext job, TaskType type, int index, Body body) {
        this.job = job;
        this.attempt = new TaskAttemptID(new TaskID(job.getJobID(), type, index), 0);
        this.body = body;
    }

    static LocalTask mapper(JobContext job, int index, InputSplit split, Path output) {
        return new LocalTask(
                job, TaskType.MAP, index, (task, context, committer) -> task.map(split, output, context, committer));
    }

    static LocalTask reducer(JobContext job, int index, List<Path> mapOutputs) {
        return new LocalTask(
                job, TaskType.REDUCE, index, (task, context, committer) -> task.reduce(mapOutputs, context, committer));
    }

    float progress() {
        return progress;
    }

    @Override
    public Boolean run() throws IOException {
        JobConf own = new JobConf(job.getConfiguration());
        own.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
        TaskAttemptContext context = new TaskAttemptContextImpl(own, attempt);
        OutputCommitter committer = new StagingOutputFormat<>().getOutputCommitter(context);
        committer.setupTask(context);
        try {
            body.run(this, context, committer);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("The task was interrupted", e);
        }
        committer.commitTask(context);
        progress = 1;
        return true;
    }

    private void map(InputSplit split, Path file, TaskAttemptContext context, OutputCommitter committer)
            throws IOException, InterruptedException {
        try (MapInputFormat.Reader input = new MapInputFormat().createRecordReader(split, context);
                LocalMapOutput output =
                        job.getNumReduceTasks() == 0 ? null : LocalMapOutput.of(file, context.getConfiguration())) {
            new ETLMapper()
                    .run(new WrappedMapper<NullWritable, MapInput, BytesWritable, BytesWritable>()
                            .getMapContext(new MapContextImpl<>(
                                    context.getConfiguration(),
                                    attempt,
                                    input,
                                    output,
                                    committer,
                                    reporter(input::getProgress),
                                    split)));
            if (output != null) {
                output.close(context);
            }
        }
    }

    private void reduce(List<Path> mapOutputs, TaskAttemptContext context, OutputCommitter committer)
            throws IOException, InterruptedException {
        MergedSections input = new MergedSections();
        try (Closeable unused = input::close) {
            new ETLReducer()
                    .run(new WrappedReducer<BytesWritable, BytesWritable, NullWritable, NullWritable>()
                            .getReducerContext(new ReduceContextImpl<>(
                                    context.getConfiguration(),
                                    attempt,
                                    input.start(mapOutputs, attempt.getTaskID().getId(), job.getNumReduceTasks()),
                                    new GenericCounter(),
                                    new GenericCounter(),
                                    null,
                                    committer,
                                    reporter(() -> input.getProgress().get()),
                                    WritableComparator.get(BytesWritable.class),
                                    BytesWritable.class,
                                    BytesWritable.class)));
        }
    }

    /** Notes the task's progress each time that the task says it is alive. */
    private StatusReporter reporter(Supplier<Float> done) {
        return new TaskAttemptContextImpl.DummyReporter() {
            @Override
            public void progress() {
                progress = done.get();
            }
        };
    }
}
