package dev.weir.transforms.group;

import dev.weir.api.value.Text;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Describes how an aggregate collects its values into an array or a joined text.
 *
 * @param separator the text between two values, or null if the result is an array
 * @param inRowOrder whether the values keep the order of a window's rows instead of being sorted
 */
record Collected(@Nullable Text separator, boolean distinct, boolean inRowOrder) implements Serializable {}
