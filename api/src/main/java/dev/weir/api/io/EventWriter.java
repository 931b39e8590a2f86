package dev.weir.api.io;

import dev.weir.api.event.Event;
import java.io.IOException;

/** Writes one task's share of a sink's records. */
public interface EventWriter {
    /** Writes one record. Throw {@link dev.weir.api.BadRecordException} to reject it, before any of it has been written. */
    void write(Event event) throws IOException;

    /** Writes out whatever is buffered. Called only if the task has succeeded so far. */
    void finish() throws IOException;

    /**
     * Returns what the sink's {@link Committer} needs to know about this task's output. It is called after {@link #finish}. The text must
     * not contain a secret.
     */
    default String commitMessage() {
        return "";
    }
}
