package dev.weir.transforms.join;

import dev.weir.expressions.eval.Node;
import java.io.Serializable;
import java.util.BitSet;

/**
 * What a pair of records with equal keys must also meet to match.
 *
 * @param pairs the layout of the records that it is evaluated on
 */
record PairCondition(Node node, JoinLayout pairs) implements Serializable {

    /** The slots of a pair that have to travel, given those that later stages need. A rejected pair shows all that it has. */
    BitSet slots(BitSet needed) {
        BitSet slots = node.slots();
        slots.or(needed);
        slots.set(0, node.canFail() ? pairs.schema().size() : 0);
        return slots;
    }
}
