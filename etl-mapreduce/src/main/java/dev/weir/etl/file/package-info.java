/** The blocks of a pipeline file, read as far as they can be without knowing the stage types. */
@NullMarked
package dev.weir.etl.file;

import org.jspecify.annotations.NullMarked;
