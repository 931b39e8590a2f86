package dev.weir.transforms.group;

import dev.weir.api.value.Text;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How values are collected.
 *
 * @param separator what stands between them in a text, or null for an array
 * @param inRowOrder whether they keep the order of a window's rows, and are not sorted
 */
record Collected(@Nullable Text separator, boolean distinct, boolean inRowOrder) implements Serializable {}
