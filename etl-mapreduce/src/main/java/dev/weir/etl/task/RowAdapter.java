package dev.weir.etl.task;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.Batching;
import dev.weir.api.Transformation;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Origins;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Shows each row of a batch as an event to a stage that works on one record at a time, and turns a thrown reject into an emitted one. */
final class RowAdapter implements RecordPosition {
    private final Transformation<Event, Event> transform;
    private @Nullable Origins origins;
    private int row;

    RowAdapter(Transformation<Event, Event> transform) {
        this.transform = transform;
    }

    void transform(Batch batch, TrackedEmitter emitter) throws IOException {
        origins = batch.origins();
        // A stage that buffers records may emit any of them while it processes the current one, so their position is
        // unknown.
        emitter.emitsFrom(transform instanceof Batching ? RecordPosition.NONE : this);
        int[] rows = batch.selection().rows();
        for (int i = 0; i < batch.count(); i++) {
            row = rows[i];
            Event input = batch.event(row);
            try {
                transform.transform(input, emitter);
            } catch (BadRecordException e) {
                // Later stages catch their own exceptions, so this one comes from this stage.
                emitter.emitError(e.rejecting(input));
            } catch (UserException e) {
                emitter.fail(e);
            }
        }
        emitter.flush();
        emitter.emitsFrom(RecordPosition.NONE);
    }

    @Override
    public String file() {
        return requireNonNull(origins).file();
    }

    @Override
    public long offset() {
        return requireNonNull(origins).offset(row);
    }
}
