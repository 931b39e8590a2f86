package dev.weir.expressions.eval;

import dev.weir.api.schema.Type;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;

/** A node whose value is true, false or null. Conditions pass their values to each other as one byte for each row. */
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

    /**
     * Computes the condition as {@link #compute} does, but returns {@link #TRUE}, {@link #FALSE} or {@link #UNKNOWN} for each row. The
     * caller may change the array.
     */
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
