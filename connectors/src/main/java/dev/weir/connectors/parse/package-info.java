/** Makes fields from a text that is no file: the value of one field, or a message from a broker. */
@NullMarked
package dev.weir.connectors.parse;

import org.jspecify.annotations.NullMarked;
