/** Writes a sink's records to its files, in any format, with or without partitions. */
@NullMarked
package dev.weir.connectors.write;

import org.jspecify.annotations.NullMarked;
