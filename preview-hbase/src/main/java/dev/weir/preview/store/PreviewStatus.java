package dev.weir.preview.store;

import org.jspecify.annotations.Nullable;

/**
 * The status of a preview.
 *
 * @param failureMessage why the preview failed or was stopped, or null if it is running or has completed
 */
public record PreviewStatus(Status status, @Nullable String failureMessage) {
    public static final PreviewStatus RUNNING = new PreviewStatus(Status.RUNNING, null);

    /** A preview that waits for its turn is {@code RUNNING} too. */
    public enum Status {
        RUNNING,
        COMPLETED,
        DEPLOY_FAILED,
        RUNTIME_FAILED,
        KILLED
    }

    public boolean hasEnded() {
        return status != Status.RUNNING;
    }
}
