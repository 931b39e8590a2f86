/** What all kinds of table share: their columns, reading their files into those columns, and fitting records to them. */
@NullMarked
package dev.weir.lake.table;

import org.jspecify.annotations.NullMarked;
