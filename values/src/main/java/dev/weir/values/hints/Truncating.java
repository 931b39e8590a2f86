package dev.weir.values.hints;

import dev.weir.api.keyed.KeyedOperator;

/** A keyed stage that passes on the first records of its input unchanged, and drops the rest. */
public interface Truncating extends KeyedOperator {
    /** Returns the maximum number of records that the stage passes on. */
    long rows();
}
