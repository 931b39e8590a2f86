package dev.weir.api.plugin;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * An operator that may guess, at types for instance, if its tasks check the guess. They leave findings, the driver hands
 * those to {@link #verify}, and where the guess was wrong nothing is published and the run is planned again.
 */
public interface Guessing extends Serializable {
    /** Called in the driver. Whether the stage's schema rests on a sample that is less than its whole input. */
    default boolean isSampled() {
        return false;
    }

    /** Called in the driver. Whether another guess would make another value of the same input, which a stream cannot allow. */
    default boolean decidesValues() {
        return false;
    }

    /**
     * Called in the driver with the findings so far, a source's in the order of its splits. Empty if the guesses held.
     *
     * @throws dev.weir.api.UserException if no guess could hold
     */
    default Optional<Revision> verify(List<Serializable> findings) {
        return Optional.empty();
    }

    /** Called in the driver with all the findings of a run whose guesses have held. It gives what the user should be warned of. */
    default List<String> warnings(List<Serializable> findings) {
        return List.of();
    }

    /**
     * A wrong guess, put right.
     *
     * @param learned what the next {@link StageContext#learned} gives
     * @param reason what was wrong, for the user
     * @param scanFirst whether a source's readers should go over the input for their findings alone before the next run
     */
    record Revision(Serializable learned, String reason, boolean scanFirst) {}
}
