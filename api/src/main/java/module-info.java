/**
 * Java lets a sealed type have subtypes in other packages only within a named module, and {@code Operator} has such subtypes. That is the
 * only use of this module: Weir and its plugins run on the class path.
 */
module dev.weir.api {}
