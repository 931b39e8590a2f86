/** Binds the properties in a pipeline file to a plugin's configuration record. */
@NullMarked
package dev.weir.etl.config;

import org.jspecify.annotations.NullMarked;
