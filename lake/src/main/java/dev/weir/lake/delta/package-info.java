/** Delta tables, which are only read. Delta's kernel replays the log, and Weir's own reader handles the files. */
@NullMarked
package dev.weir.lake.delta;

import org.jspecify.annotations.NullMarked;
