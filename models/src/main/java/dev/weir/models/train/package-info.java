/** The {@code train} stage: its properties, its steps, and the sink that publishes a model. */
@NullMarked
package dev.weir.models.train;

import org.jspecify.annotations.NullMarked;
