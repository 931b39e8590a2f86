package dev.weir.api.plugin;

import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import java.io.IOException;

/** A stage that works record by record. It runs in whichever task holds its input. */
public non-sealed interface Transform extends Operator {
    /** Creates the transformation for one of the stage's inputs in a task. The result may implement {@link dev.weir.api.Destroyable}. */
    Transformation<Event, Event> open(TaskContext task, int input) throws IOException;

    /** A transform that needs no setting up. */
    @FunctionalInterface
    interface Stateless extends Transform, Transformation<Event, Event> {
        @Override
        default Transformation<Event, Event> open(TaskContext task, int input) {
            return this;
        }
    }
}
