/** Reads and writes ORC files with the ORC library. */
@NullMarked
package dev.weir.connectors.orc;

import org.jspecify.annotations.NullMarked;
