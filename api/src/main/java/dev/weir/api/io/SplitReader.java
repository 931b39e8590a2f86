package dev.weir.api.io;

import dev.weir.api.BadRecordException;
import dev.weir.api.batch.Batch;
import dev.weir.api.batch.FieldRange;
import dev.weir.api.event.Event;
import dev.weir.api.value.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.IntFunction;

/** Reads one split of a source. */
public interface SplitReader extends Closeable {
    /**
     * Reads a few thousand records.
     *
     * @return whether there may be more
     * @throws dev.weir.api.UserException if the input is past reading, which fails the run once the guesses have held
     */
    boolean read(Output output) throws IOException;

    /** How much of the split has been read. */
    long bytesRead();

    /** The file of the event that is being emitted or rejected, or whatever stands for one. */
    String file();

    /** The record's position in it, which no other record has. */
    long offset();

    /** What the reader found out, for {@link Source#verify}. Called last, even if {@link #read} threw. */
    Serializable finding();

    /** Where a reader's records go. */
    interface Output {
        void emit(Event event) throws IOException;

        /** Emits a batch of records, whose origins say where each was read. A reader emits those before a reject first. */
        default void emit(Batch batch) throws IOException {
            for (int i = 0; i < batch.count(); i++) {
                emit(batch.event(batch.selection().rows()[i]));
            }
        }

        /** Rejects a record that could not be read, with its raw text. */
        void reject(BadRecordException reason, Text raw) throws IOException;

        /** Says that a guess was wrong, so that the job's output will be thrown away. */
        void guessFailed() throws IOException;

        /** False once records are of no use. The reader should then only scan on for its finding. */
        boolean wantsRecords();

        /**
         * Whether the filters straight after the source would drop every record of a block, so that the reader may leave it unread.
         *
         * @param ranges what the file's statistics say of each of the source's slots in that block
         */
        default boolean wouldDrop(IntFunction<FieldRange> ranges) {
            return false;
        }
    }
}
