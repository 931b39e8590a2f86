/** Starts previews and reports on them: it validates the pipeline, samples its sources, and does a dry run on the samples. */
@NullMarked
package dev.weir.preview.run;

import org.jspecify.annotations.NullMarked;
