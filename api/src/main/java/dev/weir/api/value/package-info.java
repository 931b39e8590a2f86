/** The classes in which Weir holds text and undecoded JSON. {@code Type.Kind} gives the class of every other kind of value. */
@NullMarked
package dev.weir.api.value;

import org.jspecify.annotations.NullMarked;
