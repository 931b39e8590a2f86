package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.api.io.FileSystems;
import dev.weir.etl.commit.CommitLog;
import dev.weir.etl.commit.CommitStep;
import dev.weir.etl.commit.Coordinator;
import dev.weir.etl.commit.Decision;
import dev.weir.etl.commit.StagedSink;
import dev.weir.etl.commit.StagedSinks;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.publish.PendingFiles;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.run.RunSetup;
import dev.weir.etl.task.StageCounts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/**
 * Finishes or abandons a dead run that had decided to commit, or removes a dead run that had not decided. The caller must hold the claim on
 * the dead run's folder.
 */
public record CommitRecovery(Checkpoint dead, RunSetup living) {
    /** What was published, and the actions that are still to run. */
    public record Finished(Map<String, StageCounts> counts, Actions actions) {}

    /**
     * @param published receives the dead run's checkpoint once all its outputs are published
     * @throws CommitConflictException if the commit can never be finished. The dead run's scratch folder has then been removed
     */
    public Finished finish(Consumer<Checkpoint> published) throws IOException {
        Scratch scratch = dead.scratch();
        CommitLog log = new CommitLog(scratch);
        RestoredSinks restored = new RestoredSinks(dead, living);
        try (PendingFiles files = new PendingFiles(scratch, dead.destinations())) {
            Decision decision = log.decision();
            Pipeline pipeline = restored.plan();
            try (StagedSinks sinks = restored.sinks(pipeline)) {
                files.take(StagedSinks.haveCommitted(log));
                Coordinator coordinator = new Coordinator(
                        log, sinks.steps(decision, new CommitStep("", fileNames(), files)), living::note);
                try {
                    coordinator.recover();
                } catch (CommitConflictException e) {
                    sinks.clearUp();
                    scratch.delete();
                    throw new CommitConflictException(
                            "The run " + scratch.runId() + " stopped while it published, and has been given up. "
                                    + coordinator.describe(e),
                            e);
                }
                published.accept(dead);
                sinks.clearUp();
            }
            scratch.delete();
            return new Finished(decision.counts(), new Actions(pipeline, dead.work(), new Markers(scratch)));
        } catch (CommitConflictException e) {
            throw e;
        } catch (IOException | UserException e) {
            throw new UserException(
                    "The run " + scratch.runId() + " stopped while it published, and cannot be finished now: "
                            + e.getMessage()
                            + "\nSome of its tables or databases may have committed. If you give up the rest, any mark stays where it was, and the next run gives them those rows again. To do so: weir runs abandon "
                            + scratch.runId(),
                    e);
        }
    }

    private List<String> fileNames() {
        return dead.destinations().stream()
                .map(Path::new)
                .map(FileSystems::show)
                .toList();
    }

    /**
     * Abandons the rest of the commit, and returns a report of which outputs were committed. Nothing that a destination may be using is
     * deleted.
     */
    public String abandon() throws IOException {
        Scratch scratch = dead.scratch();
        CommitLog log = new CommitLog(scratch);
        StringJoiner report = new StringJoiner("\n").add("The run " + scratch.runId() + " is given up.");
        boolean reachedFiles = StagedSinks.haveCommitted(log);
        for (String stage : dead.sinks().keySet()) {
            report.add("Stage \"" + stage + "\" "
                    + (log.hasCommit(StagedSink.logName(dead.sinkFolder(stage)))
                            ? "has committed."
                            : "may have written its records. Look at its destination."));
        }
        try (PendingFiles files = new PendingFiles(scratch, dead.destinations())) {
            if (!dead.destinations().isEmpty()) {
                report.add(
                        files.isCommitted() || (reachedFiles && !files.areStaged())
                                ? "These are published, or will be by the next run that meets them: "
                                        + String.join(", ", fileNames()) + "."
                                : "These stay as they were: " + String.join(", ", fileNames())
                                        + ". If one is a mark, the next run reads the same records again.");
            }
            files.abort();
        }
        log.end();
        clear();
        return report.toString();
    }

    /** Removes what the dead run staged, and its scratch folder. A committed journal is left for the next run that uses its outputs. */
    public void clear() throws IOException {
        if (!dead.scratch().isRaised(Scratch.Flag.OVER)) {
            dead.scratch().stash(dead.destinations());
        }
        if (!dead.sinks().isEmpty()
                && dead.scope().equals(Checkpoint.scopeOf(dead.scratch().configuration()))) {
            try {
                RestoredSinks restored = new RestoredSinks(dead, living);
                restored.sinks(restored.plan()).clearUp();
            } catch (UserException e) {
                living.note("Could not clear up what the run " + dead.scratch().runId() + " had staged: " + e.reason());
            }
        }
        dead.scratch().delete();
    }
}
