/** Batches of records, held column by column, and the contracts of the stages that work on a whole batch at once. A stage that works on one event at a time needs none of this: the engine converts between the two. */
@NullMarked
package dev.weir.values.batch;

import org.jspecify.annotations.NullMarked;
