package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.CommitConflictException;
import dev.weir.api.io.Effect;
import dev.weir.api.io.Incremental;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import dev.weir.etl.params.Parameters;
import dev.weir.etl.publish.Scratch;
import dev.weir.etl.run.RunIds;
import dev.weir.etl.run.RunSetup;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.security.AccessControlException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds and recovers what earlier runs have left in the scratch folders beside this run's own.
 *
 * @param finished receives a dead run's checkpoint once this run has published that run's outputs
 */
public record EarlierRuns(Scratch own, RunSetup setup, Consumer<Checkpoint> finished) {
    /** How long a failed run can be resumed for. */
    private static final Duration KEPT = Duration.ofDays(7);

    private static final Logger LOG = LoggerFactory.getLogger(EarlierRuns.class);

    /**
     * @param changed whether recovery may have changed any output
     * @param retried a dead run that had decided to commit the same work as this run. The caller must finish it
     */
    public record Settled(boolean changed, Optional<Checkpoint> retried) {}

    private List<FileStatus> folders() throws IOException {
        return Stream.of(own.system()
                        .listStatus(
                                own.path().getParent(),
                                path -> RunIds.isId(path.getName())
                                        && !path.getName().equals(own.runId())))
                .sorted(Comparator.comparing(FileStatus::getModificationTime))
                .toList();
    }

    private Scratch at(FileStatus folder) {
        return new Scratch(folder.getPath(), own.configuration());
    }

    /**
     * Returns the checkpoint of the last attempt of the given run.
     *
     * @throws UserException if this run cannot resume from that checkpoint
     */
    public Checkpoint toResume(String runId) throws IOException {
        Checkpoint last = null;
        for (FileStatus folder : folders()) {
            if ((folder.getPath().getName() + "-").startsWith(runId + "-") && RunIds.isId(runId)) {
                last = Checkpoint.read(at(folder), own).orElse(last);
            }
        }
        if (last == null || last.scratch().isRaised(Scratch.Flag.OVER)) {
            throw new UserException(
                    "The run " + runId
                            + " has left nothing to resume: there was no such run here, it finished no job, it has published, or a later run has cleared it away.");
        } else if (!last.scope().equals(Checkpoint.scopeOf(own.configuration()))) {
            throw new UserException("The run " + runId
                    + " had another namespace, user or working directory, so it cannot be resumed from here.");
        }
        return last;
    }

    /** Returns the checkpoints of those attempts of the given run that decided to commit and have not finished. */
    public List<Checkpoint> pending(String runId) throws IOException {
        List<Checkpoint> found = new ArrayList<>();
        for (FileStatus folder : folders()) {
            if ((folder.getPath().getName() + "-").startsWith(runId + "-")
                    && at(folder).isPending()) {
                Checkpoint.read(at(folder), own).ifPresent(found::add);
            }
        }
        return found;
    }

    public CommitRecovery recoveryOf(Checkpoint dead) {
        return new CommitRecovery(dead, setup);
    }

    /**
     * Finishes the dead runs that had decided to commit, if they are of this pipeline or write to its destinations. Removes this pipeline's
     * other dead runs, and any dead run that can no longer be resumed.
     *
     * @param spared the id of the run that this run resumes, which is left alone, or an empty string
     */
    public Settled settle(Pipeline pipeline, RunWork work, String spared) throws IOException {
        boolean changed = false;
        for (FileStatus folder : folders()) {
            Scratch scratch = at(folder);
            Optional<Checkpoint> found;
            try {
                if (scratch.runId().equals(spared) || scratch.isInUse()) {
                    continue;
                }
                found = Checkpoint.read(scratch, own);
            } catch (AccessDeniedException | AccessControlException | FileNotFoundException anothers) {
                continue;
            }
            boolean isOld =
                    folder.getModificationTime() < Instant.now().minus(KEPT).toEpochMilli();
            if (found.isEmpty()) {
                tidy(scratch, () -> {
                    if (isOld || scratch.isOrphan()) {
                        scratch.delete();
                    }
                });
                continue;
            }
            Checkpoint dead = found.get();
            boolean inScope = dead.scope().equals(Checkpoint.scopeOf(own.configuration()));
            boolean isSame =
                    inScope && dead.name().equals(pipeline.name()) && dead.has(setup.parameters(), setup.secrets());
            if (scratch.isPending()) {
                if (isSame || (inScope && dead.sharesOutputWith(pipeline))) {
                    changed = true;
                    if (isSame && !canBeRepeated(pipeline) && !work.again() && hadWork(dead, work)) {
                        return new Settled(true, Optional.of(dead));
                    }
                    finish(dead);
                }
            } else if (isSame || isOld) {
                tidy(scratch, () -> {
                    try (Closeable unused = scratch.claim()) {
                        recoveryOf(dead).clear();
                    }
                });
            }
        }
        return new Settled(changed, Optional.empty());
    }

    /**
     * Whether the dead run had the same work as this run. A checkpoint of Weir 0.1 has no work ids, so for such a checkpoint the pipeline
     * file and the logical time are compared.
     */
    private boolean hadWork(Checkpoint dead, RunWork work) {
        return dead.work().ids().isEmpty()
                ? dead.isOf(setup.text(), setup.secrets())
                        && Objects.equals(
                                dead.parameters().get(Parameters.TIME),
                                setup.parameters().get(Parameters.TIME))
                : dead.work().ids().equals(work.ids());
    }

    /** Whether running the pipeline again would neither duplicate records nor fail because an output already exists. */
    private static boolean canBeRepeated(Pipeline pipeline) {
        return pipeline.sources().stream().anyMatch(stage -> stage.operator() instanceof Incremental)
                || pipeline.stages().stream()
                        .filter(PlannedStage::isSink)
                        .noneMatch(sink -> sink.effect() == Effect.ADDS || sink.effect() == Effect.ONCE);
    }

    private void finish(Checkpoint dead) throws IOException {
        Actions actions;
        try (Closeable unused = dead.scratch().claim()) {
            if (!dead.scratch().isPending()) {
                return;
            }
            actions = recoveryOf(dead).finish(finished).actions();
        } catch (CommitConflictException e) {
            setup.note(String.valueOf(e.getMessage()));
            return;
        }
        setup.note("Finished publishing the run " + dead.scratch().runId() + ", which had stopped halfway.");
        try {
            actions.run();
        } catch (UserException e) {
            setup.note(e.reason());
        }
    }

    /** Runs some cleanup, and only logs a failure. Cleanup changes no output, so it must not fail this run. */
    private static void tidy(Scratch scratch, Closeable work) {
        try {
            work.close();
        } catch (IOException | UserException e) {
            LOG.warn("Cannot clear away {}", scratch.path(), e);
        }
    }
}
