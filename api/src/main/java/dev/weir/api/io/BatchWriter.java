package dev.weir.api.io;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.Rejects;
import dev.weir.api.event.Event;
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
