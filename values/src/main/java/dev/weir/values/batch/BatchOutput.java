package dev.weir.values.batch;

import dev.weir.api.io.SplitReader;
import java.io.IOException;
import java.util.function.IntFunction;

/** A reader's output that takes whole batches, and can tell the reader to skip a block. The output in a task is one. */
public interface BatchOutput extends SplitReader.Output {
    /**
     * Emits a batch of records, whose origins say where each was read. Before it rejects a record, a reader must emit the records that
     * precede it.
     */
    void emit(Batch batch) throws IOException;

    /**
     * Whether the filters straight after the source would drop every record of a block, so that the reader may leave it unread.
     *
     * @param ranges what the file's statistics say of each of the source's slots in that block
     */
    default boolean wouldDrop(IntFunction<FieldRange> ranges) {
        return false;
    }

    /** Emits a batch to any output. One that takes no batches gets the records one by one. */
    static void emit(SplitReader.Output output, Batch batch) throws IOException {
        if (output instanceof BatchOutput batches) {
            batches.emit(batch);
            return;
        }
        for (int i = 0; i < batch.count(); i++) {
            output.emit(batch.event(batch.selection().rows()[i]));
        }
    }

    /** Asks any output whether a block may be left unread. One that takes no batches wants every block. */
    static boolean wouldDrop(SplitReader.Output output, IntFunction<FieldRange> ranges) {
        return output instanceof BatchOutput batches && batches.wouldDrop(ranges);
    }
}
