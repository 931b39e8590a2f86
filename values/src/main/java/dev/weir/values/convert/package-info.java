/** Converts values between Weir's types, Java's classes, text and JSON. */
@NullMarked
package dev.weir.values.convert;

import org.jspecify.annotations.NullMarked;
