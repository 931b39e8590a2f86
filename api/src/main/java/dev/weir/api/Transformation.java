package dev.weir.api;

import java.io.IOException;

/**
 * A stage's work on one record at a time. An instance serves one task and one thread.
 *
 * @param <I> what it takes
 * @param <O> what it emits
 */
@FunctionalInterface
public interface Transformation<I, O> {
    /**
     * Processes one input record and emits any number of records. The stage owns the input, so it may change it and pass it on.
     *
     * @throws BadRecordException to reject the input, which the stage should then have left unchanged
     */
    void transform(I input, Emitter<O> emitter) throws IOException;
}
