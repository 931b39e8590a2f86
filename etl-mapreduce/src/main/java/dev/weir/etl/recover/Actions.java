package dev.weir.etl.recover;

import dev.weir.api.UserException;
import dev.weir.api.io.Action;
import dev.weir.etl.graph.Pipeline;
import dev.weir.etl.graph.PlannedStage;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The entries of {@code after}. A retry that finds its records published runs them only if the earlier run did not get through
 * them, which a marker tells.
 */
public record Actions(Pipeline pipeline, RunWork work, Markers markers) {
    private String marker() {
        return "actions-" + DigestUtils.sha256Hex(work.ids().toString());
    }

    private boolean isTracked() {
        return work.keepsReceipts() && !pipeline.after().isEmpty();
    }

    /** Called before the outputs are published. */
    public void markDue() throws IOException {
        if (isTracked()) {
            markers.set(marker());
        }
    }

    /** For a retry. One with no logical time of its own has just finished a run that died before its actions. */
    public boolean areDue() throws IOException {
        return !isTracked() || markers.has(marker());
    }

    /** @throws UserException if one fails */
    public void run() throws IOException {
        for (PlannedStage action : pipeline.after()) {
            try {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("the run was interrupted");
                }
                ((Action) action.operator()).run(pipeline.configuration());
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
