/** Helps sources and sinks to list, read and stage their files. */
@NullMarked
package dev.weir.values.io;

import org.jspecify.annotations.NullMarked;
