package dev.weir.etl.job;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapreduce.Job;

/** A job that is running or has ended, on a cluster or in this process. */
public interface StartedJob extends Closeable {
    /** The share of the mappers' work that is done. */
    float mapProgress() throws IOException;

    float reduceProgress() throws IOException;

    boolean isComplete() throws IOException;

    boolean isSuccessful() throws IOException;

    /**
     * The exception that failed a {@link LocalJob}, which may have come from outside any task. It is always empty for a job that Hadoop
     * runs.
     */
    Optional<Throwable> failure();

    /** The Hadoop {@link Job}, or empty if the job was not submitted to Hadoop. */
    Optional<Job> submitted();

    /** Hands the job to Hadoop. */
    static StartedJob submit(Job job) throws IOException {
        try {
            job.submit();
            return new SubmittedJob(job);
        } catch (InterruptedException | ClassNotFoundException e) {
            throw new IOException("Cannot submit the job", e);
        }
    }
}
