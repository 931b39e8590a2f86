/**
 * Turns a graph of stages into MapReduce jobs, in small passes. No stage is ever moved or removed, and each stage handles each record once.
 */
@NullMarked
package dev.weir.etl.plan;

import org.jspecify.annotations.NullMarked;
