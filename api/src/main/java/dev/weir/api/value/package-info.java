/** The class in which Weir holds text. {@code Type.Kind} gives the class of every other kind of value. */
@NullMarked
package dev.weir.api.value;

import org.jspecify.annotations.NullMarked;
