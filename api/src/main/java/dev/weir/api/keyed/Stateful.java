package dev.weir.api.keyed;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.io.Serializable;

/**
 * The form of a keyed stage that runs on a stream. Its exchange is {@link Exchange#HASHED}. Its state is a set of entries, which the engine
 * keeps from one batch to the next and publishes with the stream's offsets.
 */
public interface Stateful extends Serializable {
    /** What each batch emits. */
    enum Output {
        /** Records that no later batch changes. */
        NEW,
        /** The records that the batch has changed, each in place of an earlier one. */
        CHANGED,
        /** The result for the whole stream so far. */
        ALL
    }

    /** Stores state entries for the next batch. */
    interface Keeper {
        void keep(byte[] entry) throws IOException;
    }

    /** Says which kind of records each batch emits. The engine refuses later stages and sinks that do not suit that kind. */
    Output output();

    /**
     * Describes what the state entries mean, in words for the user. The engine refuses state that was saved under a different description.
     */
    String layout();

    /** Creates the sender for the current batch's records. */
    KeyedOperator.Sender sender(TaskContext task, Shuffle shuffle) throws IOException;

    /**
     * Sends a state entry of the previous batch through the shuffle, so that it meets the new records with its key. An expired entry is not
     * sent.
     */
    void restore(byte[] entry, TaskContext task, Shuffle shuffle) throws IOException;

    /**
     * Merges the restored state entries with the new records, and emits the results. An entry that is not passed to the keeper again is
     * dropped.
     */
    void receive(TaskContext task, Records records, Emitter<Event> emitter, Keeper keeper) throws IOException;
}
