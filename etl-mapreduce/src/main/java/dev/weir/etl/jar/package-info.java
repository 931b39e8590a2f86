/** The class loaders of third-party plugins. */
@NullMarked
package dev.weir.etl.jar;

import org.jspecify.annotations.NullMarked;
