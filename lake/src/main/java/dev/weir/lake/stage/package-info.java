/** The stages {@code read-table} and {@code write-table}, and how they find out what kind of table they have. */
@NullMarked
package dev.weir.lake.stage;

import org.jspecify.annotations.NullMarked;
