package dev.weir.values.batch;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import java.io.IOException;

/** Where a stage sends its records, a batch at a time or one by one. They arrive in the order of the calls. */
public interface BatchEmitter extends Emitter<Event>, Rejects {
    /** Sends a batch, which has the shape of the stage's schema and may be empty, to the main output. */
    void emit(Batch batch) throws IOException;

    /** Sends a batch to a side output, by its position among the ports that the stage declared. */
    void emit(int port, Batch batch) throws IOException;

    /**
     * Returns the emitter itself if it accepts batches, as a task's emitter does. Otherwise returns an adapter that passes it the records
     * of each batch one by one.
     */
    static BatchEmitter of(Emitter<Event> emitter) {
        return emitter instanceof BatchEmitter batches ? batches : new EventEmitter(emitter);
    }
}
