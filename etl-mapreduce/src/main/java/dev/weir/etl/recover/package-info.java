/** What a run leaves for a later run, and how the later run finishes it, resumes it, or avoids doing the same work twice. */
@NullMarked
package dev.weir.etl.recover;

import org.jspecify.annotations.NullMarked;
