/** Iceberg tables. The library plans scans and commits snapshots, and Weir's own readers and writers handle the files. */
@NullMarked
package dev.weir.lake.iceberg;

import org.jspecify.annotations.NullMarked;
