package dev.weir.connectors.text;

import dev.weir.api.BadRecordException;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import dev.weir.connectors.input.FileSplit;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers the records that a {@link Framing} finds into batches. A batch's records all lie in one of the window's arrays. */
public abstract class BatchedReader extends FramedReader {
    private final @Nullable TaskContext task;
    private final Shape shape;
    private final long[] offsets;
    private byte[] bytes = {};
    private int count;

    /** @param task the running task, or null when the driver samples the file and keeps no records */
    protected BatchedReader(Framing framing, FileSplit split, Shape shape, @Nullable TaskContext task) {
        super(framing, split);
        this.task = task;
        this.shape = shape;
        this.offsets = new long[task == null ? 1 : task.batchRows()];
    }

    /**
     * Reads the current record into a row of the batch, and returns whether it did. If it returns false or throws, it must leave the row
     * empty.
     *
     * @throws BadRecordException to reject the record
     */
    protected abstract boolean add(int row, Output output) throws IOException;

    /** Returns the columns of the rows added so far, whose bytes lie in {@code array}. The next row starts a new batch. */
    protected abstract @Nullable Vector[] take(byte[] array, int size);

    @Override
    protected final void readRecord(Output output) throws IOException {
        if (count == offsets.length || bytes != framing.window().bytes()) {
            flush(output);
            bytes = framing.window().bytes();
        }
        try {
            framing.requireText();
            if (add(count, output)) {
                offsets[count++] = framing.offset();
            }
        } catch (BadRecordException e) {
            flush(output);
            if (output.wantsRecords()) {
                output.reject(e, framing.raw());
            }
        }
    }

    @Override
    protected final void flush(Output output) throws IOException {
        if (count == 0) {
            return;
        }
        int size = count;
        count = 0;
        @Nullable Vector[] columns = take(bytes, size);
        if (task != null && output.wantsRecords()) {
            Origins origins = new Origins(file(), 0, Arrays.copyOf(offsets, size), task.metadata(), null);
            BatchOutput.emit(output, new Batch(shape, size, columns, origins));
        }
    }
}
