/** The descriptions of apps, runs and data that callers give to the catalog. */
@NullMarked
package dev.weir.metadata.description;

import org.jspecify.annotations.NullMarked;
