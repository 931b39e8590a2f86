package dev.weir.transforms.order;

import dev.weir.api.plugin.Guessing;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The guess of a {@link dev.weir.values.hints.Narrowable} stage that it can leave unread the fields which no later stage uses. The guess fails
 * if a tie in the order or a rejected record needs those fields. The run is then planned again, and reads them.
 */
public enum TieGuess {
    /** The finding that a task reports when the guess fails. The next round of planning gets it from {@link StageContext#learned}. */
    FAILED;

    public static boolean hasFailed(StageContext context) {
        return context.learned().isPresent();
    }

    /** Reports that the guess has failed. A task calls it when it needs a field that was left unread. */
    public static void fail(TaskContext task) {
        task.report(FAILED);
        try {
            task.guessFailed();
        } catch (IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }

    public static Optional<Guessing.Revision> revision(List<Serializable> findings) {
        return findings.contains(FAILED)
                ? Optional.of(new Guessing.Revision(
                        FAILED, "a tie or a reject calls for the fields that were left unread", false))
                : Optional.empty();
    }
}
