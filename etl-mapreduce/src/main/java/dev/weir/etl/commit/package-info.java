/**
 * The commit protocol: a run's committers, the log that records the decision to commit, and the coordinator that runs the commits, both for
 * a live run and when a dead run is recovered.
 */
@NullMarked
package dev.weir.etl.commit;

import org.jspecify.annotations.NullMarked;
