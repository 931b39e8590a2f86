/** The entities that the catalog lists, and their metadata. */
@NullMarked
package dev.weir.metadata.entity;

import org.jspecify.annotations.NullMarked;
