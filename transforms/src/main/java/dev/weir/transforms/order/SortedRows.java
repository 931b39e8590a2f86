package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** The reduce side of a stage that emits its shuffled values as records, in the order in which they arrive. */
final class SortedRows {
    private SortedRows() {}

    /** Emits the records from position {@code skipped} up to position {@code most}, and returns how many records came after those. */
    static long emit(
            Records records,
            long skipped,
            long most,
            RowCodec rows,
            Shape shape,
            TaskContext task,
            Emitter<Event> emitter)
            throws IOException {
        BatchEmitter batches = BatchEmitter.of(emitter);
        AtomicLong seen = new AtomicLong();
        ChunkedRecords.forEachChunk(records, RecordChunk.forBatch(task.batchRows(), task.memory()), chunk -> {
            long before = seen.getAndAdd(chunk.size());
            long wanted = Math.min(chunk.size(), most - before);
            if (wanted > Math.max(0, skipped - before)) {
                Batch batch = rows.read(shape, chunk, chunk.valuePositions(), (int) wanted);
                batches.emit(batch.select(
                        batch.selection().between((int) Math.max(0, skipped - before), batch.size())));
            }
        });
        return Math.max(0, seen.get() - Math.max(0, most));
    }
}
