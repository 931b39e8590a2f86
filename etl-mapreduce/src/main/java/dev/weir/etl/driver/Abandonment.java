package dev.weir.etl.driver;

import dev.weir.api.UserException;
import dev.weir.etl.recover.Checkpoint;
import dev.weir.etl.recover.CommitRecovery;
import dev.weir.etl.recover.EarlierRuns;
import dev.weir.etl.recover.Retries;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunOptions;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Validator;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;

/** Gives up a run whose commit is stuck, so that it no longer blocks its destinations. */
public final class Abandonment {
    private Abandonment() {}

    /**
     * Abandons the run, and returns a report of which of its outputs were committed.
     *
     * @param validator supplies the configuration that locates the run's scratch folder
     * @throws UserException if the run is alive, or is not stuck
     */
    public static String of(String runId, Validator validator) throws IOException {
        StringJoiner report = new StringJoiner("\n");
        Instant now = Instant.now();
        RunSetup setup = new RunSetup(
                RunIds.at(now),
                now,
                new PipelineText("", ""),
                validator,
                new Secrets(),
                RunOptions.NONE,
                new RunListener() {
                    @Override
                    public void note(String message) {
                        report.add(message);
                    }
                });
        RunFolders folders = new RunFolders(setup, new Retries());
        try {
            List<Checkpoint> stuck =
                    new EarlierRuns(folders.open(validator.configuration()), setup, dead -> {}).pending(runId);
            if (stuck.isEmpty()) {
                throw new UserException(
                        "The run " + runId + " is not stuck in its commit, so there is nothing to give up.");
            }
            for (Checkpoint dead : stuck) {
                folders.claim(dead.scratch());
                report.add(new CommitRecovery(dead, setup).abandon());
            }
            return report.toString();
        } finally {
            folders.clearUp(false);
        }
    }
}
