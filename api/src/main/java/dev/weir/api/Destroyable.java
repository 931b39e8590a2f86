package dev.weir.api;

import java.io.IOException;

/** A transformation, a sender, a writer or a source that holds resources. */
public interface Destroyable {
    /** Called once when the task ends, whether or not it succeeded. A failure here fails the task. A source is destroyed in the driver, once its jobs have ended. */
    void destroy() throws IOException;
}
