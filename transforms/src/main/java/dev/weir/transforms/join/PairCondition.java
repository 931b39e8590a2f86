package dev.weir.transforms.join;

import dev.weir.expressions.eval.Node;
import java.io.Serializable;
import java.util.BitSet;

/**
 * A further condition that a pair of records with equal keys must meet to match.
 *
 * @param pairs the layout of the joined records on which the condition is evaluated
 */
record PairCondition(Node node, JoinLayout pairs) implements Serializable {

    /**
     * Returns the slots of a pair that the join must carry: those that later stages need, and those that the condition reads. If the
     * condition can fail it returns all of them, because a rejected pair is reported with every field.
     */
    BitSet slots(BitSet needed) {
        BitSet slots = node.slots();
        slots.or(needed);
        slots.set(0, node.canFail() ? pairs.schema().size() : 0);
        return slots;
    }
}
