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
 * Commits a run's destinations in order. Each commit is done, failed or unknown. One that has failed for good ends the run, and the later steps are
 * aborted. One whose outcome is unknown deletes nothing, and leaves the log for a later run to carry out.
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
     * For a live run: prepares every step, logs the decision, and carries it out.
     *
     * @param isAtomic is asked once all are prepared, whether one atomic commit holds all the work
     * @param staged the folders that a later run would need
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

    /** For a dead run that had decided: carries out what is left. */
    public void recover() throws IOException {
        state = State.DECIDED;
        try {
            carryOut(true);
        } catch (CommitConflictException e) {
            abortAll(e);
            throw e;
        }
    }

    /** In a recovery a step is prepared only in its turn, since the dead run may have committed the one before it without logging that. */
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

    /** Whether a later run has to finish this one. Nothing of it may then be removed. */
    public boolean isPending() {
        return state == State.DECIDED;
    }

    /** The stages whose writes are known to stand. */
    public Set<String> committed() {
        return committed;
    }

    /** A sentence for the message of a run that has stopped halfway. */
    public static String whatStands(Set<String> stages) {
        return "What these stages wrote stands: " + String.join(", ", stages) + ".";
    }

    /** The message of a run that a conflict has ended after some of its steps had committed. */
    public String describe(CommitConflictException conflict) {
        return conflict.getMessage()
                + (committed.isEmpty()
                        ? ""
                        : "\n" + whatStands(committed)
                                + " Nothing else was written and no mark has moved, so the next run gives those stages the same records again.");
    }
}
