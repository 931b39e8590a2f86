package dev.weir.expressions.eval;

import dev.weir.api.batch.Selection;
import dev.weir.api.batch.Vector;
import dev.weir.api.schema.Type;

/** A node whose value is true, false or null. Between such nodes those pass as one byte for each row. */
public sealed interface Condition extends Node
        permits Comparison,
                Comparison.Distinct,
                Comparison.Between,
                Comparison.In,
                Logic.Junction,
                Logic.Not,
                Logic.IsNull,
                Logic.MayHold {
    byte FALSE = 0;
    byte TRUE = 1;
    byte UNKNOWN = 2;

    /** As {@link #compute}. The caller may change the array. */
    byte[] test(Evaluation run, Selection rows);

    @Override
    default Type type() {
        return Type.BOOLEAN;
    }

    @Override
    default Vector compute(Evaluation run, Selection rows) {
        return Truths.toVector(test(run, rows), rows);
    }
}
