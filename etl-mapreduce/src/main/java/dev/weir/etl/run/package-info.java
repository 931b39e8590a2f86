/** What a run is given, and what it reports. */
@NullMarked
package dev.weir.etl.run;

import org.jspecify.annotations.NullMarked;
