/** The files that a run has listed, the splits that they are cut into, and their compression and archives. */
@NullMarked
package dev.weir.connectors.input;

import org.jspecify.annotations.NullMarked;
