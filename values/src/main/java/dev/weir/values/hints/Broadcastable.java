package dev.weir.values.hints;

import dev.weir.api.Transformation;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;

/** A keyed stage with two inputs that needs no shuffle if one of them fits in the memory of every task. */
public interface Broadcastable extends KeyedOperator {
    /** Whether the result is the same if every task loads the whole of this input, in the place of a shuffle. */
    boolean canBroadcast(int input);

    /** Loads all the records that the small input's senders sent, and returns the transformation that processes the other input. */
    Transformation<Event, Event> probe(TaskContext task, int smallInput, Records small) throws IOException;
}
