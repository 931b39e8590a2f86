package dev.weir.api.io;

/**
 * An unbounded source, of which each run reads one batch. Its mark and the state that later stages keep between batches are stored in one
 * folder, and are published together.
 */
public interface Streaming extends Incremental {
    /** The name of the mark file in the {@link #stateFolder}. */
    String MARK = "offsets";

    /** The folder that holds the mark and the state of the later stages. */
    String stateFolder();

    @Override
    default String markPath() {
        return stateFolder() + "/" + MARK;
    }

    /** Whether nothing is new, so that no job need run. The batch is fixed when the source is planned. */
    default boolean isIdle() {
        return markAfter().equals(markBefore());
    }
}
