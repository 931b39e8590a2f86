package dev.weir.values.hints;

import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.Guessing;
import java.util.BitSet;

/**
 * A keyed stage with one input that needs some fields only in a rare case, such as a tie. The planner may then leave those fields
 * unread. That is a guess: a task that meets the rare case reports a finding and calls {@link dev.weir.api.plugin.TaskContext#guessFailed}, and {@link
 * #verify} has the run planned again.
 */
public interface Narrowable extends KeyedOperator, Guessing {
    /** Returns the input slots that the stage always needs, besides those that it passes on. After a failed guess it returns every slot. */
    BitSet alwaysRead();

    /** Returns a version of this stage for an input in which only the given slots have their values. */
    KeyedOperator narrowed(BitSet present);
}
