package dev.weir.values.batch;

import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import java.io.IOException;

/** Writes one task's share of a sink's records, a whole batch at once. */
public interface BatchWriter extends EventWriter {
    /** Writes a batch. Every selected row that is not passed to {@code rejects} is counted as written. */
    void write(Batch batch, Rejects rejects) throws IOException;

    @Override
    default void write(Event event) throws IOException {
        write(Batch.of(event), Rejects.THROWN);
    }
}
