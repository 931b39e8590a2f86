/** Scores records with PMML models, through PMML4S. None of its classes is loaded until a pipeline uses one. */
@NullMarked
package dev.weir.models.pmml;

import org.jspecify.annotations.NullMarked;
