/** One ordered table with no transactions across rows, on HBase and on SQLite. Nothing above this package knows which it has. */
@NullMarked
package dev.weir.store;

import org.jspecify.annotations.NullMarked;
