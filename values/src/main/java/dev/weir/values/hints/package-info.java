/** Interfaces by which an operator tells the planner how it could do less work. A pipeline gives the same records without them. */
@NullMarked
package dev.weir.values.hints;

import org.jspecify.annotations.NullMarked;
