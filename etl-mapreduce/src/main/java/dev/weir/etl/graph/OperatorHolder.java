package dev.weir.etl.graph;

import dev.weir.api.io.FileSink;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.Transform;

/** A stage or a step, with methods that tell which kind of operator it has. */
public interface OperatorHolder {
    Operator operator();

    default boolean isSource() {
        return operator() instanceof Source;
    }

    default boolean isTransform() {
        return operator() instanceof Transform;
    }

    /** Whether the operator brings records together by their keys, as a join or a group-by does. */
    default boolean isKeyed() {
        return operator() instanceof KeyedOperator;
    }

    /** Whether the operator is made of several steps. */
    default boolean hasSteps() {
        return operator() instanceof Steps;
    }

    /** Whether the operator is a sink whose files the engine stages and publishes. */
    default boolean writesFiles() {
        return operator() instanceof FileSink;
    }

    /** Whether the operator is a sink that stages and publishes its own output, as a database sink does. */
    default boolean publishesItself() {
        return operator() instanceof Sink;
    }
}
