package dev.weir.values.hints;

import dev.weir.api.keyed.KeyedOperator;
import java.util.Optional;

/** A keyed stage that emits its records in one order, and has less to do if only the first of them are wanted. */
public interface Truncatable extends KeyedOperator {
    /**
     * Returns a version of this stage that emits at most {@code rows} records from each reducer, and counts the rest with
     * {@link dev.weir.api.plugin.TaskContext#leftOut}. Returns empty if that would save no work.
     */
    Optional<KeyedOperator> first(long rows);
}
