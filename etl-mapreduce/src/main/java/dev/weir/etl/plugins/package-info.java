/** The stage types and the functions that a pipeline can use. */
@NullMarked
package dev.weir.etl.plugins;

import org.jspecify.annotations.NullMarked;
