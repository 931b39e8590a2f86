package dev.weir.models.fit;

import java.io.Serializable;

/**
 * How to fit a model on a sample. Unless the task is clustering, the sample's last variable is the target.
 *
 * @param holdOut the share of the sample's rows that the model is measured on and not fitted on
 * @param maxDepth the greatest depth of a tree, or of each tree of a forest
 */
public record ModelSpec(
        Algorithm algorithm, Task task, double holdOut, long seed, int maxDepth, int trees, int clusters)
        implements Serializable {}
