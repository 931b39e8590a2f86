package dev.weir.api.plugin;

import dev.weir.api.batch.FieldRange;
import java.util.function.IntFunction;

/**
 * A {@link Transform} that passes on some records unchanged and drops the others, and that can judge a block of records by its
 * statistics. A source before it then need not read the blocks that it would drop.
 */
public interface RangeFilter {
    /** What becomes of a block's records. */
    enum Verdict {
        /** It would drop every one of them, and reject none. */
        DROPS_ALL,
        /** It may keep some, and would reject none. */
        MAY_KEEP,
        /** It may reject one, or fail the run. */
        MAY_REJECT
    }

    /** @param ranges the range of each slot of its input */
    Verdict judge(IntFunction<FieldRange> ranges);
}
