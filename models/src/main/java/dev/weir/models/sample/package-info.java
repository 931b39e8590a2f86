/** Draws a seeded sample of a stage's input that depends only on which records there are, and not on their order or their splits. */
@NullMarked
package dev.weir.models.sample;

import org.jspecify.annotations.NullMarked;
