package dev.weir.etl.graph;

import java.io.Serializable;

/**
 * How a step belongs to its stage.
 *
 * @param stage the stage's position in the pipeline
 * @param countedInputs how many of the step's inputs, the first ones, count as input of the stage
 * @param label what a step inside a stage does, or else empty
 * @param expectedBytes a guess at the size of its output, or -1 if its stage makes none
 */
public record StepRole(int stage, Role role, int countedInputs, String label, long expectedBytes)
        implements Serializable {

    /** What a step is to its stage. */
    public enum Role {
        /** Its output is the stage's. Most stages have this step alone. */
        OUTPUT,
        /** Its output goes to other steps of the stage. */
        INNER,
        /** It reads a source's files once more, for one step of a later stage. Nothing that it does is counted. */
        REREAD
    }
}
