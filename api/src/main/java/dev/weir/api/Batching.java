package dev.weir.api;

import java.io.IOException;

/**
 * A transformation that buffers records in order to process many at once. It must reject a buffered record with {@link Emitter#emitError},
 * because a thrown {@link BadRecordException} would reject the current input record instead.
 */
public interface Batching<I, O> extends Transformation<I, O> {
    /** Emits or rejects every buffered record. It is called after the last record, and may also be called earlier. */
    void flush(Emitter<O> emitter) throws IOException;
}
