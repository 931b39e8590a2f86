package dev.weir.service.runs;

import dev.weir.etl.plan.Resources;
import dev.weir.service.history.RunRecord;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The applications that a run has on YARN. */
record YarnJobs(RunRecord run, Configuration configuration) {
    private static final Logger LOG = LoggerFactory.getLogger(YarnJobs.class);

    /** Returns false if the run has YARN applications but this process has no cluster configuration with which to reach them. */
    boolean areInReach() {
        return run.applications().isEmpty() || !new Resources(configuration).isLocal();
    }

    /** Kills the run's YARN applications, and waits until they have ended. */
    void kill(String reason) throws IOException {
        if (run.applications().isEmpty()) {
            return;
        } else if (!areInReach()) {
            throw new IOException("its jobs are on YARN, and this process has no cluster's configuration");
        }
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(configuration);
            yarn.start();
            for (Map<String, Object> job : run.applications()) {
                try {
                    yarn.killApplication(ApplicationId.fromString(String.valueOf(job.get("applicationId"))), reason);
                } catch (ApplicationNotFoundException e) {
                    LOG.debug("YARN has forgotten {}", job, e);
                }
            }
        } catch (YarnException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
