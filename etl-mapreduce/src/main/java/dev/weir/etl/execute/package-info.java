/** Submits one plan's jobs and follows them. */
@NullMarked
package dev.weir.etl.execute;

import org.jspecify.annotations.NullMarked;
