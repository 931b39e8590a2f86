/** Utilities that plugins may use but do not need. Unlike the API, they may change from one release to the next. */
@NullMarked
package dev.weir.values;

import org.jspecify.annotations.NullMarked;
