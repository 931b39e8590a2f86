package dev.weir.values.batch;

import dev.weir.api.BadRecordException;
import dev.weir.api.Emitter;
import dev.weir.api.InvalidEntry;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import java.io.IOException;

/** Hands the records of batches, one by one, to an emitter that takes only events. */
record EventEmitter(Emitter<Event> events) implements BatchEmitter {
    @Override
    public void emit(Batch batch) throws IOException {
        for (int i = 0; i < batch.count(); i++) {
            events.emit(batch.event(batch.selection().rows()[i]));
        }
    }

    @Override
    public void emit(int port, Batch batch) throws IOException {
        for (int i = 0; i < batch.count(); i++) {
            events.emit(port, batch.event(batch.selection().rows()[i]));
        }
    }

    @Override
    public void reject(Batch input, int row, BadRecordException reason) throws IOException {
        events.emitError(reason.rejecting(input.event(row)));
    }

    @Override
    public void fail(Batch input, int row, UserException fault) {
        throw fault;
    }

    @Override
    public void emit(Event value) throws IOException {
        events.emit(value);
    }

    @Override
    public void emit(int port, Event value) throws IOException {
        events.emit(port, value);
    }

    @Override
    public void emitError(InvalidEntry<Event> entry) throws IOException {
        events.emitError(entry);
    }
}
