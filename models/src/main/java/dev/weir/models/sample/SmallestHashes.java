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
import java.util.Comparator;
import java.util.PriorityQueue;

/** Draws the sample: emits the {@code size} row copies that have the smallest hashes, in the order of those hashes. */
record SmallestHashes(int size, long seed) implements KeyedOperator {
    @Override
    public Exchange exchange() {
        return Exchange.SINGLE;
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        return new Candidates(task, shuffle);
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        int taken = 0;
        while (taken < size && records.nextBucket()) {
            for (; taken < size && records.next(); taken++) {
                ByteReader key = records.key();
                key.skip(Long.BYTES);
                emitter.emit(new Event(Sampling.ROW.shape(), new Object[] {key.readChunk()}, task.metadata()));
            }
        }
    }

    private record Copy(long hash, byte[] row) {}

    /** Sends a task's share of the copies that could be in the sample. */
    private final class Candidates implements Sender {
        private static final int COPY_OVERHEAD = 64;

        private final TaskContext task;
        private final Shuffle shuffle;
        private final PriorityQueue<Copy> kept =
                new PriorityQueue<>(Comparator.comparingLong(Copy::hash).reversed());
        private long bytes;

        /** No copy with a larger hash can be in the sample, since the task has seen enough with smaller ones. */
        private long largest = Long.MAX_VALUE;

        Candidates(TaskContext task, Shuffle shuffle) {
            this.task = task;
            this.shuffle = shuffle;
        }

        @Override
        public void send(Event event) throws IOException {
            byte[] row = (byte[]) requireNonNull(event.value(0));
            long copies = (Long) requireNonNull(event.value(1));
            long rowHash = SampleHashes.ofRow(row, seed);
            for (long copy = 0; copy < copies; copy++) {
                long hash = SampleHashes.ofCopy(rowHash, copy);
                if (hash <= largest) {
                    keep(new Copy(hash, row));
                }
            }
        }

        private void keep(Copy copy) throws IOException {
            kept.add(copy);
            bytes += COPY_OVERHEAD + copy.row().length;
            if (kept.size() > size) {
                bytes -= COPY_OVERHEAD + kept.remove().row().length;
                largest = kept.element().hash();
            }
            if (bytes > task.memory()) {
                // The reducer drops whatever is beyond the sample, so sending early only costs time.
                finish();
            }
        }

        @Override
        public void finish() throws IOException {
            ByteWriter key = new ByteWriter();
            ByteWriter nothing = new ByteWriter();
            for (Copy copy : kept) {
                key.clear();
                key.writeFixed(copy.hash(), Long.BYTES);
                key.writeChunk(copy.row(), 0, copy.row().length);
                shuffle.send(0, key, nothing);
            }
            kept.clear();
            bytes = 0;
        }
    }
}
