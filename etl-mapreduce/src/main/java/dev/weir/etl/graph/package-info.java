/** A pipeline whose stages have been planned. */
@NullMarked
package dev.weir.etl.graph;

import org.jspecify.annotations.NullMarked;
