/** Has each plugin plan its stage against the schemas of its inputs, and checks the pipeline as a whole. */
@NullMarked
package dev.weir.etl.validate;

import org.jspecify.annotations.NullMarked;
