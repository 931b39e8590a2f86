/**
 * Moves a keyed stage's records between tasks, as bytes. They travel in frames. A frame has a key that starts with a two-byte bucket
 * number, and a block of records as its value. Frames go to Hadoop's shuffle, or to a file for a later job.
 */
@NullMarked
package dev.weir.etl.shuffle;

import org.jspecify.annotations.NullMarked;
