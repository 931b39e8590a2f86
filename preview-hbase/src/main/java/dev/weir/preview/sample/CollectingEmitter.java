package dev.weir.preview.sample;

import dev.weir.api.Batching;
import dev.weir.api.Emitter;
import dev.weir.api.InvalidEntry;
import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Collects what a transformation emits, on any port. */
record CollectingEmitter(List<Event> events) implements Emitter<Event> {
    /** What it makes of a copy of the event; nothing if it rejects that or fails, which the preview's own run will show. */
    static List<Event> of(Transformation<Event, Event> transform, Event event) {
        CollectingEmitter emitted = new CollectingEmitter(new ArrayList<>(1));
        try {
            transform.transform(event.copy(), emitted);
            if (transform instanceof Batching<Event, Event> batching) {
                batching.flush(emitted);
            }
            return emitted.events;
        } catch (IOException | RuntimeException | LinkageError e) {
            return List.of();
        }
    }

    @Override
    public void emit(Event value) {
        events.add(value);
    }

    @Override
    public void emit(int port, Event value) {
        events.add(value);
    }

    @Override
    public void emitError(InvalidEntry<Event> entry) {}
}
