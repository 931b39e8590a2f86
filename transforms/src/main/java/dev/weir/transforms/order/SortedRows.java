package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.batch.BatchEmitter;
import dev.weir.api.codec.RecordChunk;
import dev.weir.api.codec.RowCodec;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** The reducer's half of a stage whose shuffled values are the records that it emits. */
final class SortedRows {
    private SortedRows() {}

    /** Emits the first records, and says how many others there were. */
    static long emit(Records records, long most, RowCodec rows, Shape shape, TaskContext task, Emitter<Event> emitter)
            throws IOException {
        BatchEmitter batches = BatchEmitter.of(emitter);
        AtomicLong seen = new AtomicLong();
        records.forEachChunk(RecordChunk.forBatch(task.batchRows(), task.memory()), chunk -> {
            long wanted = Math.min(chunk.size(), most - seen.getAndAdd(chunk.size()));
            if (wanted > 0) {
                batches.emit(rows.read(shape, chunk, chunk.valuePositions(), (int) wanted));
            }
        });
        return Math.max(0, seen.get() - Math.max(0, most));
    }
}
