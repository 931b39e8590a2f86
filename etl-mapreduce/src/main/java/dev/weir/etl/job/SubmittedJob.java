package dev.weir.etl.job;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.mapreduce.Job;

/** A job that Hadoop runs. */
record SubmittedJob(Job job) implements StartedJob {
    @Override
    public float mapProgress() throws IOException {
        return job.mapProgress();
    }

    @Override
    public float reduceProgress() throws IOException {
        return job.reduceProgress();
    }

    @Override
    public boolean isComplete() throws IOException {
        return job.isComplete();
    }

    @Override
    public boolean isSuccessful() throws IOException {
        return job.isSuccessful();
    }

    @Override
    public Optional<Throwable> failure() {
        return Optional.empty();
    }

    @Override
    public Optional<Job> submitted() {
        return Optional.of(job);
    }

    @Override
    public void close() throws IOException {
        job.close();
    }
}
