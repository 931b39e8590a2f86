/** What plugins may call but need not know. Unlike the API, it may change from one release to the next. */
@NullMarked
package dev.weir.values;

import org.jspecify.annotations.NullMarked;
