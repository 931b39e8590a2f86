package dev.weir.values.batch;

import dev.weir.api.event.Event;
import dev.weir.api.keyed.KeyedOperator;
import java.io.IOException;

/** A {@link KeyedOperator.Sender} that sends a whole batch to the shuffle at once. */
public interface BatchSender extends KeyedOperator.Sender {
    /** Sends the records of a batch. No part of a rejected row may be sent or kept, and rows must be rejected in row order. */
    void send(Batch batch, Rejects rejects) throws IOException;

    @Override
    default void send(Event event) throws IOException {
        send(Batch.of(event), Rejects.THROWN);
    }
}
