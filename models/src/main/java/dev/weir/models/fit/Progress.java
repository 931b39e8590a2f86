package dev.weir.models.fit;

import java.io.IOException;

/** Is called between the iterations of a long fit, so that the task can report progress or stop the fit. */
@FunctionalInterface
public interface Progress {
    /** @throws IOException if the fit should stop */
    void report() throws IOException;
}
