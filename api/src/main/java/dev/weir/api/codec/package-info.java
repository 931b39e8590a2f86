/** The reader and the writer for the bytes that a keyed operator sends and receives. */
@NullMarked
package dev.weir.api.codec;

import org.jspecify.annotations.NullMarked;
