package dev.weir.etl.job;

import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;

/** Runs the tasks of a job in the place of {@link LocalJob}, as a test harness does. */
public interface InlineJobs {
    /** The configuration property that names the implementation to use. */
    String KEY = "weir.jobs.inline";

    /** Returns once the job has been committed. */
    void run(Job job) throws IOException;
}
