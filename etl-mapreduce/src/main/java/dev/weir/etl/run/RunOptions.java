package dev.weir.etl.run;

import dev.weir.etl.params.Parameters;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/**
 * How a run relates to the pipeline's other runs.
 *
 * @param timeIsGiven whether its logical time was chosen for it, by a user or a schedule, and is not just the time at which it
 *     started. Only such a run can be recognised as the retry of one that succeeded
 * @param again whether it appends its records even where an earlier run has appended the same ones
 * @param dayBefore in a backfill, the logical time of the run before this one, whose rejects must be kept
 */
public record RunOptions(boolean timeIsGiven, boolean again, Optional<LocalDate> dayBefore) {
    public static final RunOptions NONE = new RunOptions(false, false, Optional.empty());

    /**
     * Returns the options for a run that is not part of a backfill.
     *
     * @param given the parameters as the user gave them
     */
    public static RunOptions of(Map<String, String> given, boolean again) {
        return new RunOptions(given.containsKey(Parameters.TIME), again, Optional.empty());
    }
}
