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
    /** Says how the records are shared among the reducers, and whether they arrive sorted. */
    Exchange exchange();

    /** Creates the sender, which is the half of the stage before the shuffle. It is called in each task that holds part of an input. */
    Sender sender(TaskContext task, int input, Shuffle shuffle) throws IOException;

    /** Runs the half of the stage after the shuffle on one reducer's records. It is called even if there are no records. */
    void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException;

    /**
     * Returns the form of this stage that runs when its input is a stream, or empty if the stage cannot run on a stream.
     *
     * @throws dev.weir.api.UserException to give a more specific reason why it cannot run on a stream
     */
    default Optional<Stateful> onStream() {
        return Optional.empty();
    }

    /**
     * Returns a comparator of values that orders records with equal keys, for an exchange that sorts. If the result is empty, such records
     * arrive in any order. The comparator may advance the readers that it is given.
     */
    default Optional<Comparator<ByteReader>> tieBreaker(TaskContext task) {
        return Optional.empty();
    }

    /**
     * Returns the input slots that the sender reads in every batch, if it seldom reads the other slots. A source may then decode the other
     * slots lazily.
     */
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
