/** Sinks that cannot undo a write, and so get their records only once the rest of the run is published. */
@NullMarked
package dev.weir.connectors.deferred;

import org.jspecify.annotations.NullMarked;
