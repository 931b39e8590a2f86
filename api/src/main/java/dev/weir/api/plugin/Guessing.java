package dev.weir.api.plugin;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * An operator that is planned on a guess, such as field types inferred from a sample, and whose tasks check the guess. The tasks report
 * findings, and the driver passes them to {@link #verify}. If the guess was wrong, nothing is published and the run is planned again.
 */
public interface Guessing extends Serializable {
    /** Returns whether the stage's schema was inferred from only a part of its input. It is called in the driver. */
    default boolean isSampled() {
        return false;
    }

    /**
     * Returns whether a different guess would turn the same input into different values, which a stream cannot allow. It is called in the
     * driver.
     */
    default boolean decidesValues() {
        return false;
    }

    /**
     * Checks the guesses against the findings so far, and returns a revision if a guess was wrong or empty if all were right. It is called
     * in the driver. A source gets its findings in the order of its splits.
     *
     * @throws dev.weir.api.UserException if no guess could fit the input
     */
    default Optional<Revision> verify(List<Serializable> findings) {
        return Optional.empty();
    }

    /** Returns warnings for the user. It is called in the driver with all the findings of a run whose guesses were right. */
    default List<String> warnings(List<Serializable> findings) {
        return List.of();
    }

    /**
     * The correction of a wrong guess.
     *
     * @param learned what {@link StageContext#learned} returns when the stage is planned again
     * @param reason what was wrong, for the user
     * @param scanFirst whether a source's readers should scan the input, only to collect findings, before the next round
     */
    record Revision(Serializable learned, String reason, boolean scanFirst) {}
}
