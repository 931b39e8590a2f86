/**
 * Publishes a run's files. If publishing is interrupted, a journal tells a later run how to finish it. Each destination has a hidden folder
 * beside it for leases, staged output and the journal.
 */
@NullMarked
package dev.weir.etl.publish;

import org.jspecify.annotations.NullMarked;
