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

    /** What failed a job in this process, which may have been outside any task's own work. */
    Optional<Throwable> failure();

    /** Hadoop's own object, if the job was submitted to Hadoop. */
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
