/** What a run leaves for a later one, and how that one finishes it, resumes it or avoids doing its work twice. */
@NullMarked
package dev.weir.etl.recover;

import org.jspecify.annotations.NullMarked;
