/** Which programs read and wrote which data, which fields are computed from which, and which apps a schema change would break. */
@NullMarked
package dev.weir.metadata.lineage;

import org.jspecify.annotations.NullMarked;
