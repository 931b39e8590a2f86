/**
 * Ordered key-value tables with no transactions across rows, implemented on HBase and on SQLite. Callers use both through one interface.
 */
@NullMarked
package dev.weir.store;

import org.jspecify.annotations.NullMarked;
