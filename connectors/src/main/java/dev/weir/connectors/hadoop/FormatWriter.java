package dev.weir.connectors.hadoop;

import dev.weir.api.Destroyable;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.io.EventWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** Drives an output format and its committer through a job of one task. */
final class FormatWriter implements EventWriter, Destroyable {
    private final Pair pair;
    private final TaskAttemptContextImpl context;
    private final OutputCommitter committer;
    private final RecordWriter<Object, Object> writer;
    private final Closeable afterwards;
    private boolean finished;

    /** An output format, and the fields that are written as its key and value. */
    record Pair(FormatSetup setup, FieldRef key, FieldRef value) implements Serializable {}

    private static Object format(FormatSetup setup, JobConf job) {
        return setup.instantiate(job, OutputFormat.class, org.apache.hadoop.mapred.OutputFormat.class);
    }

    static boolean writesFiles(FormatSetup setup, Configuration configuration) {
        Object format = format(setup, setup.job(configuration));
        return format instanceof FileOutputFormat || format instanceof org.apache.hadoop.mapred.FileOutputFormat;
    }

    private static TaskAttemptContextImpl context(Pair pair, Optional<Path> folder, Configuration configuration) {
        JobConf job = pair.setup().job(configuration);
        TaskAttemptID attempt = new TaskAttemptID(Long.toString(System.currentTimeMillis()), 1, TaskType.MAP, 0, 0);
        job.set(MRJobConfig.TASK_ATTEMPT_ID, attempt.toString());
        job.setInt(MRJobConfig.TASK_PARTITION, 0);
        job.setOutputKeyClass(Writables.classOf(pair.key().type()));
        job.setOutputValueClass(Writables.classOf(pair.value().type()));
        job.unset(FileOutputFormat.OUTDIR);
        job.unset(MRJobConfig.TASK_OUTPUT_DIR);
        folder.ifPresent(path -> job.set(FileOutputFormat.OUTDIR, path.toString()));
        job.setOutputCommitter(org.apache.hadoop.mapred.FileOutputCommitter.class);
        return new TaskAttemptContextImpl(job, attempt);
    }

    /** Lets the format refuse its settings before any job runs. */
    static void check(Pair pair, Configuration configuration) throws IOException {
        TaskAttemptContextImpl context = context(pair, Optional.empty(), configuration);
        JobConf job = (JobConf) context.getConfiguration();
        Object format = format(pair.setup(), job);
        FormatSetup.call(() -> {
            if (format instanceof org.apache.hadoop.mapred.OutputFormat<?, ?> older) {
                older.checkOutputSpecs(FileSystem.get(job), job);
            } else {
                ((OutputFormat<?, ?>) format).checkOutputSpecs(context);
            }
            return true;
        });
    }

    /** @param afterwards a callback that is closed once the format's committer has committed the job */
    @SuppressWarnings("unchecked")
    FormatWriter(Pair pair, Optional<Path> folder, Configuration configuration, Closeable afterwards)
            throws IOException {
        this.pair = pair;
        this.afterwards = afterwards;
        this.context = context(pair, folder, configuration);
        JobConf job = (JobConf) context.getConfiguration();
        Object format = format(pair.setup(), job);
        this.committer = FormatSetup.call(() -> format instanceof OutputFormat<?, ?> current
                ? current.getOutputCommitter(context)
                : new FileOutputCommitter(folder.orElse(null), context));
        committer.setupJob(context);
        committer.setupTask(context);
        this.writer = format instanceof OutputFormat<?, ?> current
                ? (RecordWriter<Object, Object>) FormatSetup.call(() -> current.getRecordWriter(context))
                : adapt(((org.apache.hadoop.mapred.OutputFormat<Object, Object>) format)
                        .getRecordWriter(FileSystem.get(job), job, "part-00000", Reporter.NULL));
    }

    private static RecordWriter<Object, Object> adapt(org.apache.hadoop.mapred.RecordWriter<Object, Object> older) {
        return new RecordWriter<>() {
            @Override
            public void write(Object key, Object value) throws IOException {
                older.write(key, value);
            }

            @Override
            public void close(TaskAttemptContext unused) throws IOException {
                older.close(Reporter.NULL);
            }
        };
    }

    @Override
    public void write(Event event) throws IOException {
        FormatSetup.call(() -> {
            writer.write(Writables.of(pair.key(), event), Writables.of(pair.value(), event));
            return true;
        });
    }

    private void closeWriter() throws IOException {
        finished = true;
        FormatSetup.call(() -> {
            writer.close(context);
            return true;
        });
    }

    @Override
    public void finish() throws IOException {
        closeWriter();
        if (committer.needsTaskCommit(context)) {
            committer.commitTask(context);
        }
        committer.commitJob(context);
        afterwards.close();
    }

    @Override
    public void destroy() throws IOException {
        if (!finished) {
            closeWriter();
            committer.abortTask(context);
            committer.abortJob(context, JobStatus.State.FAILED);
        }
    }
}
