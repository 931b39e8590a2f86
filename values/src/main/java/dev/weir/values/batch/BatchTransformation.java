package dev.weir.values.batch;

import dev.weir.api.Emitter;
import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import java.io.IOException;

/** A transformation that processes a whole batch at once. A task calls it only with batches, never with single events. */
@FunctionalInterface
public interface BatchTransformation extends Transformation<Event, Event> {
    /**
     * Processes one input batch, which is never empty, and emits any number of batches. Reject a row through the emitter, never by
     * throwing.
     */
    void transform(Batch input, BatchEmitter emitter) throws IOException;

    /** Processes a single event as a batch of one record. The driver calls this while it samples the input. */
    @Override
    default void transform(Event input, Emitter<Event> emitter) throws IOException {
        transform(Batch.of(input), BatchEmitter.of(emitter));
    }
}
