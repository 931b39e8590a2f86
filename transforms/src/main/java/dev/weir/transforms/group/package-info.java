/**
 * The {@code group-by}, {@code pivot}, {@code window} and {@code assert} stages. Each aggregate function is split into measures, which are
 * accumulated per group, and an expression that computes the result from them.
 */
@NullMarked
package dev.weir.transforms.group;

import org.jspecify.annotations.NullMarked;
