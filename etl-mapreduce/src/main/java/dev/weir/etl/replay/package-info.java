/** Puts rejected records back into a pipeline. */
@NullMarked
package dev.weir.etl.replay;

import org.jspecify.annotations.NullMarked;
