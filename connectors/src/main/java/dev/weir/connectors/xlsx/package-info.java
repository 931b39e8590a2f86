/** Reads the sheets of Excel workbooks as CSV text, and writes workbooks. */
@NullMarked
package dev.weir.connectors.xlsx;

import org.jspecify.annotations.NullMarked;
