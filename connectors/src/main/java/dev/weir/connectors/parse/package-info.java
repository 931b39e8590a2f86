/** Parses fields from text that does not come from a file: the value of one field, or a message from a broker. */
@NullMarked
package dev.weir.connectors.parse;

import org.jspecify.annotations.NullMarked;
