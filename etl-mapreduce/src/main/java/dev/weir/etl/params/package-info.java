/** A pipeline's parameters, and the values that a run supplies, such as its date and its secrets. */
@NullMarked
package dev.weir.etl.params;

import org.jspecify.annotations.NullMarked;
