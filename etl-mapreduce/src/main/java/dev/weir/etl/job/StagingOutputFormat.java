package dev.weir.etl.job;

import dev.weir.api.io.FileSystems;
import dev.weir.etl.task.JobFolder;
import dev.weir.etl.task.ObjectSerializer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** Commits the files that a task's stages write themselves, in several folders, in one task commit, so each task's output appears once. */
public final class StagingOutputFormat<K, V> extends NullOutputFormat<K, V> {
    private static final String FOLDERS = "weir.staging";

    static void setFolders(List<URI> folders, Configuration configuration) throws IOException {
        ObjectSerializer.set(configuration, FOLDERS, folders.toArray(URI[]::new));
        // Algorithm 2, the default, moves a task's files into place one by one, and leaves the files of a failed task
        // attempt there.
        configuration.setInt(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1);
        configuration.setBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, false);
    }

    /** Returns a committer for the job-level operations, such as setting up and committing the job. */
    static OutputCommitter committerOf(JobContext job) {
        TaskAttemptID any = new TaskAttemptID(new TaskID(job.getJobID(), TaskType.MAP, 0), 0);
        return new StagingOutputFormat<>().getOutputCommitter(new TaskAttemptContextImpl(job.getConfiguration(), any));
    }

    @Override
    public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
        try {
            List<FileOutputCommitter> committers = new ArrayList<>();
            List<Path> onObjectStores = new ArrayList<>();
            for (URI folder : ObjectSerializer.get(context.getConfiguration(), FOLDERS, URI[].class)) {
                if (FileSystems.isObjectStore(new Path(folder))) {
                    onObjectStores.add(new Path(folder));
                } else {
                    committers.add(new FileOutputCommitter(new Path(folder), context));
                }
            }
            return new Committers(committers, onObjectStores);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Committers extends OutputCommitter {
        private final List<FileOutputCommitter> committers;

        /**
         * The folders on object stores. There a task commits by writing one small marker object, since a rename is a copy that can stop
         * halfway.
         */
        private final List<Path> onObjectStores;

        Committers(List<FileOutputCommitter> committers, List<Path> onObjectStores) {
            this.committers = committers;
            this.onObjectStores = onObjectStores;
        }

        @Override
        public void setupJob(JobContext context) throws IOException {
            for (FileOutputCommitter committer : committers) {
                committer.setupJob(context);
            }
        }

        /**
         * Creates every work folder, since a task attempt that writes nothing must still replace what an earlier task attempt committed.
         */
        @Override
        public void setupTask(TaskAttemptContext context) throws IOException {
            for (FileOutputCommitter committer : committers) {
                FileSystems.of(committer.getWorkPath(), context.getConfiguration())
                        .mkdirs(committer.getWorkPath());
            }
        }

        @Override
        public boolean needsTaskCommit(TaskAttemptContext context) {
            return true;
        }

        @Override
        public void commitTask(TaskAttemptContext context) throws IOException {
            for (FileOutputCommitter committer : committers) {
                // Hadoop's committer only logs a missing work folder, so the run would succeed without the task's rows.
                if (!committer.needsTaskCommit(context)) {
                    throw new IOException("The task's output has gone from " + committer.getWorkPath());
                }
                committer.commitTask(context);
            }
            for (Path folder : onObjectStores) {
                FileSystems.writeWhole(
                        JobFolder.commitMarker(folder, context.getTaskAttemptID()),
                        context.getTaskAttemptID().toString(),
                        FileSystems.of(folder, context.getConfiguration()));
            }
        }

        @Override
        public void abortTask(TaskAttemptContext context) throws IOException {
            for (FileOutputCommitter committer : committers) {
                committer.abortTask(context);
            }
        }

        @Override
        public void commitJob(JobContext context) throws IOException {
            for (FileOutputCommitter committer : committers) {
                committer.commitJob(context);
            }
        }

        @Override
        public void abortJob(JobContext context, JobStatus.State state) throws IOException {
            for (FileOutputCommitter committer : committers) {
                committer.abortJob(context, state);
            }
        }
    }
}
