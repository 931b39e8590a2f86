/** Defines the datasets, streams and views of the catalog, and shows their records. */
@NullMarked
package dev.weir.service.entities;

import org.jspecify.annotations.NullMarked;
