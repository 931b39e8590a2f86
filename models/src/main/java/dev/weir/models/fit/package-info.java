/** Fits models with Tribuo, measures them, and writes them as PMML. None of Tribuo's classes is loaded until a task fits a model. */
@NullMarked
package dev.weir.models.fit;

import org.jspecify.annotations.NullMarked;
