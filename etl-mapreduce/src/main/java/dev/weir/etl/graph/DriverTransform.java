package dev.weir.etl.graph;

import dev.weir.api.Batching;
import dev.weir.api.Destroyable;
import dev.weir.api.Emitter;
import dev.weir.api.InvalidEntry;
import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Shape;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** A transform that the driver runs on a few records, one at a time, to choose or to look at a sample. */
public final class DriverTransform implements Closeable {
    private final Transformation<Event, Event> transformation;
    private final Shape shape;

    /** @param schema that of the transform's output */
    public DriverTransform(Transform transform, int input, Schema schema, EventMetadata metadata) throws IOException {
        this.transformation = transform.open(new DriverContext(schema, metadata), input);
        this.shape = schema.shape();
    }

    /**
     * Returns the events that the transform emits for a copy of the given event. A reject or a failure is not reported here, since the real
     * run will report it with the record's position. If the transform throws, the result is empty.
     *
     * @param wanted says whether to keep the events that leave by a port. It is given {@code OptionalInt.empty()} for the main output
     */
    public List<Event> apply(Event event, Predicate<OptionalInt> wanted) {
        List<Event> emitted = new ArrayList<>(1);
        Emitter<Event> emitter = new Emitter<>() {
            @Override
            public void emit(Event value) {
                keep(OptionalInt.empty(), value);
            }

            @Override
            public void emit(int port, Event value) {
                keep(OptionalInt.of(port), value);
            }

            @Override
            public void emitError(InvalidEntry<Event> entry) {}

            private void keep(OptionalInt port, Event value) {
                if (wanted.test(port)) {
                    emitted.add(inShape(value, shape));
                }
            }
        };
        try {
            transformation.transform(event.copy(), emitter);
            if (transformation instanceof Batching<Event, Event> batching) {
                batching.flush(emitter);
            }
            return emitted;
        } catch (IOException | RuntimeException | LinkageError e) {
            return List.of();
        }
    }

    /** Returns the events that the transform emits on any of its ports for a copy of the given event. */
    public List<Event> apply(Event event) {
        return apply(event, port -> true);
    }

    /** An event with its fields in the slots that a stage's readers expect them in. */
    public static Event inShape(Event event, Shape shape) {
        return event.shape() == shape
                ? event
                : event.project(
                        shape,
                        shape.names().stream().mapToInt(event.shape()::indexOf).toArray());
    }

    @Override
    public void close() throws IOException {
        if (transformation instanceof Destroyable resource) {
            resource.destroy();
        }
    }
}
