package dev.weir.values.hints;

import dev.weir.api.plugin.Transform;
import dev.weir.values.batch.FieldRange;
import java.util.function.IntFunction;

/**
 * A {@link Transform} that passes on some records unchanged and drops the others, and that can judge a block of records by its
 * statistics. A source before it then need not read the blocks that it would drop.
 */
public interface RangeFilter {
    /** What becomes of a block's records. */
    enum Verdict {
        /** The filter would drop every record of the block, and reject none. */
        DROPS_ALL,
        /** The filter may keep some records of the block, and would reject none. */
        MAY_KEEP,
        /** The filter may reject a record of the block, or fail the run. */
        MAY_REJECT
    }

    /**
     * Decides from a block's statistics what the filter would do with its records.
     *
     * @param ranges gives the range of values in each slot of the filter's input
     */
    Verdict judge(IntFunction<FieldRange> ranges);
}
