package dev.weir.values.batch;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import java.io.IOException;

/** Takes the rows of a batch that a stage cannot handle. */
public interface Rejects {
    /** Throws each reject or failure as an exception. It suits a batch of one record, whose caller expects an exception. */
    Rejects THROWN = new Rejects() {
        @Override
        public void reject(Batch input, int row, BadRecordException reason) {
            throw reason;
        }

        @Override
        public void fail(Batch input, int row, UserException fault) {
            throw fault;
        }
    };

    /**
     * Rejects a record. It goes to the stage's {@code errors} port or the error handler, or else fails the run.
     *
     * @param input the batch as the stage received it
     */
    void reject(Batch input, int row, BadRecordException reason) throws IOException;

    /** Fails the run because of a record, even if the pipeline handles rejects. The message will say where the record was read. */
    void fail(Batch input, int row, UserException fault) throws IOException;
}
