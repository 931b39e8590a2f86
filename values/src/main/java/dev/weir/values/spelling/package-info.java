/** Recognises numbers, amounts and dates as people write them. */
@NullMarked
package dev.weir.values.spelling;

import org.jspecify.annotations.NullMarked;
