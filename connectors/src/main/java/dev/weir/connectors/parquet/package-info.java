/** Reads and writes Parquet files. Weir encodes and decodes most pages itself, and uses the Parquet library for the rest. */
@NullMarked
package dev.weir.connectors.parquet;

import org.jspecify.annotations.NullMarked;
