package dev.weir.values.batch;

import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;

/** A transform that needs no setting up, and works on whole batches. */
@FunctionalInterface
public interface BatchTransform extends Transform, BatchTransformation {
    @Override
    default Transformation<Event, Event> open(TaskContext task, int input) {
        return this;
    }
}
