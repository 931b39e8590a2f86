package dev.weir.transforms.table;

import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.EventBuffer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Collects the results of groups that are finished one by one into batches. */
public final class ResultBuffer {
    private final Shape shape;
    private final EventMetadata metadata;
    private final EventBuffer buffer;
    private final GroupResults out;

    public ResultBuffer(int folds, TaskContext task, GroupResults out) {
        this.shape = GroupResults.shapeOf(folds);
        this.metadata = task.metadata();
        this.buffer = new EventBuffer(
                shape, Math.max(1, Math.min(task.batchRows(), Batch.MOST_BYTES / 16 / Math.max(1, folds))));
        this.out = out;
    }

    public void add(@Nullable Object[] results) throws IOException {
        buffer.add(new Event(shape, results, metadata), "", 0);
        if (buffer.isFull()) {
            flush();
        }
    }

    public void flush() throws IOException {
        if (!buffer.isEmpty()) {
            out.accept(buffer.take());
        }
    }
}
