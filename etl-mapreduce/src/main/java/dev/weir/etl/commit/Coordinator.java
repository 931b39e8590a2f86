package dev.weir.etl.commit;

import dev.weir.api.io.CommitConflictException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;

/**
 * Commits a run's destinations in order. A commit succeeds, fails for good, or has an unknown outcome. A commit that has failed for good
 * ends the run, and the later steps are aborted. If the outcome is unknown, nothing is deleted, and a later run finishes the commit from
 * the log.
 */
public final class Coordinator {
    private final CommitLog log;
    private final List<CommitStep> steps;
    private final Consumer<String> notes;
    private final Set<String> committed = new LinkedHashSet<>();
    private State state = State.UNDECIDED;

    private enum State {
        UNDECIDED,
        /** The whole commit is one atomic step, so it needs no log. */
        UNLOGGED,
        DECIDED,
        ENDED
    }

    public Coordinator(CommitLog log, List<CommitStep> steps, Consumer<String> notes) {
        this.log = log;
        this.steps = steps;
        this.notes = notes;
    }

    /**
     * Commits a live run: prepares every step, logs the decision, and commits each step.
     *
     * @param isAtomic says whether one atomic commit holds all the work, so that no log is needed. It is called once all steps are prepared
     * @param staged the folders that a later run would need to finish the commit
     */
    public void commit(Decision decision, BooleanSupplier isAtomic, List<Path> staged) throws IOException {
        try {
            for (CommitStep step : steps) {
                step.committer().prepare();
            }
            if (!isAtomic.getAsBoolean()) {
                state = State.DECIDED;
                log.decide(decision, staged);
            } else {
                if (log.scratch().readCheckpoint().isPresent()) {
                    log.end();
                }
                state = State.UNLOGGED;
            }
            carryOut(false);
        } catch (IOException | RuntimeException e) {
            state = state == State.DECIDED && !log.mayBePending() ? State.ENDED : state;
            if (!isPending()) {
                abortAll(e);
            }
            throw e;
        }
    }

    /** Commits the remaining steps of a dead run that had logged its decision to commit. */
    public void recover() throws IOException {
        state = State.DECIDED;
        try {
            carryOut(true);
        } catch (CommitConflictException e) {
            abortAll(e);
            throw e;
        }
    }

    /**
     * Commits the steps in order. During recovery, a step is prepared only after the steps before it have committed, since the dead run may
     * have committed the previous step without logging that.
     */
    private void carryOut(boolean isRecovery) throws IOException {
        for (CommitStep step : steps) {
            boolean isLogged = state == State.DECIDED && !step.logName().isEmpty();
            if (!(isRecovery && isLogged && log.hasCommit(step.logName()))) {
                commit(step, isRecovery);
                if (isLogged) {
                    log.recordCommit(step.logName());
                }
            }
            committed.addAll(step.stages());
        }
        if (state == State.DECIDED) {
            log.end();
        }
        state = State.ENDED;
    }

    private void commit(CommitStep step, boolean isRecovery) throws IOException {
        try {
            if (isRecovery) {
                step.committer().prepare();
            }
            step.committer().commit(notes);
            committed.addAll(step.stages());
        } catch (CommitConflictException e) {
            log.end();
            state = State.ENDED;
            throw e;
        }
    }

    private void abortAll(Exception cause) {
        for (CommitStep step : steps) {
            try {
                if (!committed.containsAll(step.stages())) {
                    step.committer().abort();
                }
            } catch (IOException | RuntimeException e) {
                cause.addSuppressed(e);
            }
        }
    }

    /** Whether a later run has to finish this run's commit. If so, none of this run's files may be removed. */
    public boolean isPending() {
        return state == State.DECIDED;
    }

    /** The stages whose writes are known to have been committed. */
    public Set<String> committed() {
        return committed;
    }

    /** Returns a sentence that lists the committed stages, for the error message of a run that stopped partway through its commit. */
    public static String whatStands(Set<String> stages) {
        return "What these stages wrote stands: " + String.join(", ", stages) + ".";
    }

    /** Returns the error message for a run that a conflict has ended. It lists the stages that had already committed, if there are any. */
    public String describe(CommitConflictException conflict) {
        return conflict.getMessage()
                + (committed.isEmpty()
                        ? ""
                        : "\n" + whatStands(committed)
                                + " Nothing else was written and no mark has moved, so the next run gives those stages the same records again.");
    }
}
