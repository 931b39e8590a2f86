package dev.weir.api.io;

import java.io.IOException;
import java.util.function.Consumer;

/**
 * Makes one destination's share of a run visible. The driver prepares every committer, writes its decision to the commit log, and then
 * commits each in turn. If the driver dies after the decision, a later run makes the committer again from the logged messages.
 */
public interface Committer {
    /**
     * Does all the work that can still be undone, so that a problem fails the run before anything has changed. A later run may call it
     * again.
     */
    default void prepare() throws IOException {}

    /**
     * Makes the changes visible. It may be called again after it has succeeded or failed, and must then not make them twice. Any exception
     * but a {@link CommitConflictException} means that the outcome is unknown, so nothing is deleted and a later run tries again.
     *
     * @param notes receives messages to show to the user
     */
    void commit(Consumer<String> notes) throws IOException;

    /** Undoes what {@link #prepare} did. It is called when this committer will not commit, even if {@code prepare} was never called. */
    default void abort() throws IOException {}
}
