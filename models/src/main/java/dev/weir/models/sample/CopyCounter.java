package dev.weir.models.sample;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.util.Arrays;

/** Emits each distinct row once, with the number of its copies. */
record CopyCounter() implements KeyedOperator {
    @Override
    public Exchange exchange() {
        return Exchange.SORTED;
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        ByteWriter key = new ByteWriter();
        ByteWriter nothing = new ByteWriter();
        return event -> {
            byte[] row = (byte[]) requireNonNull(event.value(0));
            key.clear();
            key.write(row, 0, row.length);
            shuffle.send((int) SampleHashes.ofRow(row, 0), key, nothing);
        };
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        while (records.nextBucket()) {
            boolean more = records.next();
            while (more) {
                ByteReader key = records.key();
                byte[] row = Arrays.copyOfRange(key.array(), key.position(), key.position() + key.remaining());
                ByteReader first = ByteReader.of(row);
                long copies = 0;
                do {
                    copies++;
                    more = records.next();
                } while (more && records.key().compareRest(first) == 0);
                emitter.emit(new Event(Sampling.COUNTED_ROW.shape(), new Object[] {row, copies}, task.metadata()));
            }
        }
    }
}
