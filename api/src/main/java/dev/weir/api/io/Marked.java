package dev.weir.api.io;

import java.io.Serializable;

/** An operator that keeps state from one run to the next in a small file, called its mark. The mark is published with the run's outputs. */
public interface Marked extends Serializable {
    /** Returns the path of the mark file. Two runs never use the same mark at the same time. */
    String markPath();

    /**
     * Returns the contents of the mark file when the stage was planned, or the empty string if there was no file. It never returns null.
     */
    String markBefore();

    /** Returns the new contents of the mark file. It is called in the driver once every job has succeeded. */
    String markAfter();
}
