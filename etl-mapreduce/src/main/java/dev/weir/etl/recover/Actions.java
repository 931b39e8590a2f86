package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Runs the entries of {@code after}. If a retry finds its records already published, it runs the actions only if the earlier run did not
 * complete them, which a marker file shows.
 */
public record Actions(Pipeline pipeline, RunWork work, Markers markers) {
    private String marker() {
        return "actions-" + DigestUtils.sha256Hex(work.ids().toString());
    }

    private boolean isTracked() {
        return work.keepsReceipts() && !pipeline.after().isEmpty();
    }

    /** Sets the marker that says that the actions have yet to run. Call this before the outputs are published. */
    public void markDue() throws IOException {
        if (isTracked()) {
            markers.set(marker());
        }
    }

    /**
     * Whether a retry still has to run the actions. A retry that keeps no receipts always does, since it can only have found its records
     * published by finishing a run that died before its actions.
     */
    public boolean areDue() throws IOException {
        return !isTracked() || markers.has(marker());
    }

    /**
     * @throws UserException if an action fails. The actions after it are not run
     */
    public void run() throws IOException {
        for (PlannedStage action : pipeline.after()) {
            try {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("the run was interrupted");
                }
                action.asAction().run(pipeline.configuration());
            } catch (IOException | UserException e) {
                throw new UserException(
                        "The outputs are published, but the action \"" + action.name()
                                + "\" failed, and none after it ran: " + e.getMessage(),
                        e);
            }
        }
        if (isTracked()) {
            markers.clear(marker());
        }
    }
}
