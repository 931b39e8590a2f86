/** Works on the bytes of a text file in place: a window that moves over them, and searches through eight at a time. */
@NullMarked
package dev.weir.connectors.bytes;

import org.jspecify.annotations.NullMarked;
