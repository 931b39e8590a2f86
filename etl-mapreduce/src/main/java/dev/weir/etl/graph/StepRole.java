package dev.weir.etl.graph;

import java.io.Serializable;

/**
 * How a step belongs to its stage.
 *
 * @param stage the stage's position in the pipeline
 * @param countedInputs how many of the step's inputs, from the first, are counted as input of the stage
 * @param label describes what the step does inside its stage. It is empty for a stage that is a single step
 * @param expectedBytes an estimate of the size of the step's output, or -1 if the stage gives no estimate
 */
public record StepRole(int stage, Role role, int countedInputs, String label, long expectedBytes)
        implements Serializable {

    /** The part that a step plays in its stage. */
    public enum Role {
        /** The step's output is the stage's output. Most stages consist of this one step. */
        OUTPUT,
        /** The step's output goes to other steps of the same stage. */
        INNER,
        /** The step reads a source's files a second time, for one step of a later stage. Its records are not counted. */
        REREAD
    }
}
