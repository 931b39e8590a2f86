package dev.weir.etl.execute;

import dev.weir.etl.plan.JobPlan;
import java.io.IOException;

/** Remembers which jobs have finished, so that a run which resumes this one need not run them again. */
public interface JobRecords {
    boolean has(JobPlan job);

    void record(JobPlan job) throws IOException;
}
