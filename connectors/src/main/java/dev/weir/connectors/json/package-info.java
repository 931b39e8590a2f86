/**
 * JSON and JSON Lines. Jackson parses the records that the fast path cannot confirm. Where possible, strings, arrays and objects stay the
 * bytes that they were read as.
 */
@NullMarked
package dev.weir.connectors.json;

import org.jspecify.annotations.NullMarked;
