package dev.weir.service.runs;

import dev.weir.etl.driver.Abandonment;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.security.Identity;
import dev.weir.etl.validate.Validator;
import dev.weir.service.environment.PipelineEnvironment;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Gives up runs whose commits cannot be finished. */
public record StuckRuns(RunStore runs, PipelineEnvironment environment) {
    /** Abandons the run, acting as the user that it ran as, and returns a description of the state that it is left in. */
    public String abandon(String namespace, String runId) throws IOException {
        Optional<RunRecord> run = runs.find(namespace, RunIds.runOf(runId).orElse(runId));
        Optional<RunLocations> remains = run.flatMap(RunRecord::remains);
        Validator usual = environment.validator(
                namespace, Map.of(), run.map(found -> found.request().trusted()).orElse(true));
        Configuration configuration = new Configuration(usual.configuration());
        remains.ifPresent(left -> configuration.set(
                Resources.SCRATCH, new Path(left.scratch()).getParent().toString()));
        return remains.map(RunLocations::identity)
                .orElse(Identity.of(configuration))
                .run(() -> Abandonment.of(
                        runId, new Validator(Map.of(), usual.plugins(), usual.datasets(), configuration)));
    }
}
