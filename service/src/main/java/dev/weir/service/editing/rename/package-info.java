/** Works out how a field can be renamed in the middle of a pipeline with no change to any value that the pipeline gives. */
@NullMarked
package dev.weir.service.editing.rename;

import org.jspecify.annotations.NullMarked;
