package dev.weir.api.io;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.Event;
import dev.weir.api.value.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;

/** Reads one split of a source. */
public interface SplitReader extends Closeable {
    /**
     * Reads the next few thousand records into the output.
     *
     * @return whether there may be more records
     * @throws dev.weir.api.UserException if the input is too damaged to read on. This fails the run, unless a wrong guess has it planned
     * again
     */
    boolean read(Output output) throws IOException;

    /** Returns how many bytes of the split have been read so far. */
    long bytesRead();

    /**
     * Returns the file of the record that is being emitted or rejected. A source that has no files returns another name for the record's
     * origin.
     */
    String file();

    /** Returns the position of the current record in its {@link #file}. No two records of a file may have the same position. */
    long offset();

    /**
     * Returns what the reader learned about the input, which is passed to {@link Source#verify}. It is called last, even if {@link #read}
     * threw.
     */
    Serializable finding();

    /** Where a reader's records go. */
    interface Output {
        void emit(Event event) throws IOException;

        /** Rejects a record that could not be read, with its raw text. */
        void reject(BadRecordException reason, Text raw) throws IOException;

        /** Says that a guess was wrong, so that the job's output will be thrown away. */
        void guessFailed() throws IOException;

        /**
         * Returns false once the job has no use for more records. The reader should then scan the rest only to complete its
         * {@link SplitReader#finding}.
         */
        boolean wantsRecords();
    }
}
