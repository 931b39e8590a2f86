/** Relational operators over numbered columns, the passes that rewrite a tree of them, and its lowering to the steps of a stage. */
@NullMarked
package dev.weir.transforms.relational;

import org.jspecify.annotations.NullMarked;
