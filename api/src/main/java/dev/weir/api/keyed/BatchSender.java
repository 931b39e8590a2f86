package dev.weir.api.keyed;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.Rejects;
import dev.weir.api.event.Event;
import java.io.IOException;

/** The first half of a keyed stage, for a whole batch at once. */
public interface BatchSender extends KeyedOperator.Sender {
    /** Nothing of a row that it rejects may be sent or kept. It rejects rows in their order. */
    void send(Batch batch, Rejects rejects) throws IOException;

    @Override
    default void send(Event event) throws IOException {
        send(Batch.of(event), Rejects.THROWN);
    }
}
