/** Turns keys, values and whole records into bytes and back, for shuffles and for stored state. */
@NullMarked
package dev.weir.values.codec;

import org.jspecify.annotations.NullMarked;
