/** A pipeline file's text, the tree that it is read into, and the problems that are found in it. */
@NullMarked
package dev.weir.etl.text;

import org.jspecify.annotations.NullMarked;
