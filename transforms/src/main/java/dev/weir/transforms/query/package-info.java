/** The {@code query} stage: binds the names in a SQL query, and builds its relational operators. */
@NullMarked
package dev.weir.transforms.query;

import org.jspecify.annotations.NullMarked;
