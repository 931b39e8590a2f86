/** Helpers that work on a text file's bytes in place: a sliding buffer, and searches that test eight bytes at a time. */
@NullMarked
package dev.weir.connectors.bytes;

import org.jspecify.annotations.NullMarked;
