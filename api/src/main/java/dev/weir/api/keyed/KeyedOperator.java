package dev.weir.api.keyed;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.TaskContext;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;

/** A stage with a shuffle in its middle. Each such stage costs one MapReduce job. */
public non-sealed interface KeyedOperator extends Operator {
    Exchange exchange();

    /** Starts the first half, in a task that holds part of one input. */
    Sender sender(TaskContext task, int input, Shuffle shuffle) throws IOException;

    /** Runs the second half on one reducer's records. It is called even if there are none. */
    void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException;

    /**
     * What it is where its input is a stream, or nothing if it has no meaning there.
     *
     * @throws dev.weir.api.UserException to say more exactly why it has none
     */
    default Optional<Stateful> onStream() {
        return Optional.empty();
    }

    /**
     * The order of records whose keys are equal, by their values, where the exchange sorts. Without one they come in any order. The
     * comparator may move its arguments.
     */
    default Optional<Comparator<ByteReader>> tieBreaker(TaskContext task) {
        return Optional.empty();
    }

    /** The slots of its input that its sender reads in every batch, if it seldom reads the others. A source may decode those late. */
    default Optional<BitSet> eagerSlots() {
        return Optional.empty();
    }

    /** Turns events into keys and values. */
    interface Sender {
        /** @throws dev.weir.api.BadRecordException to reject the event, before anything of it is sent or kept */
        void send(Event event) throws IOException;

        /** Sends whatever was held back. */
        default void finish() throws IOException {}
    }
}
