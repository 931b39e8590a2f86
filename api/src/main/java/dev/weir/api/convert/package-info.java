/** Converts values between Weir's types, Java's classes, text and JSON. Events are built on these conversions. A plugin seldom calls them itself. */
@NullMarked
package dev.weir.api.convert;

import org.jspecify.annotations.NullMarked;
