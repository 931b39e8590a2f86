/** Runs a step on Amazon EMR and follows it. */
@NullMarked
package dev.weir.lake.emr;

import org.jspecify.annotations.NullMarked;
