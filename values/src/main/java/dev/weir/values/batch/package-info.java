/** Helps a stage that works on whole batches. */
@NullMarked
package dev.weir.values.batch;

import org.jspecify.annotations.NullMarked;
