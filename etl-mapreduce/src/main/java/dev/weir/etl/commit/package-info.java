/** The commit protocol: the committers of a run, the log that holds its decision, and the coordinator that carries that out for a live run and a dead one alike. */
@NullMarked
package dev.weir.etl.commit;

import org.jspecify.annotations.NullMarked;
