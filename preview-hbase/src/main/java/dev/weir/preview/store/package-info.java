/** Stores previews in a table of their own. Tasks write to it as they go, so their captures survive even if they fail. */
@NullMarked
package dev.weir.preview.store;

import org.jspecify.annotations.NullMarked;
