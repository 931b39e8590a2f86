/** Opens text files in any encoding, and finds the records of each split in them. */
@NullMarked
package dev.weir.connectors.text;

import org.jspecify.annotations.NullMarked;
