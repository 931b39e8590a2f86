package dev.weir.api.io;

import java.io.Serializable;

/** An operator that keeps something from one run to the next in a small file, which is published with the run's outputs. */
public interface Marked extends Serializable {
    /** The file's path. Two runs never hold it at once. */
    String markPath();

    /** What the file held when the stage was planned, or the empty text if there was none. It is never null. */
    String markBefore();

    /** Called in the driver once every job has succeeded. What the file will hold. */
    String markAfter();
}
