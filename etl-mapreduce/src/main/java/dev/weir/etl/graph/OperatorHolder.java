package dev.weir.etl.graph;

import dev.weir.api.io.FileSink;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.Transform;

/** A stage or a step, which can say what role its operator has. */
public interface OperatorHolder {
    Operator operator();

    default boolean isSource() {
        return operator() instanceof Source;
    }

    default boolean isTransform() {
        return operator() instanceof Transform;
    }

    /** Whether it brings records together by their keys. */
    default boolean isKeyed() {
        return operator() instanceof KeyedOperator;
    }

    /** Whether it is made of several steps. */
    default boolean hasSteps() {
        return operator() instanceof Steps;
    }

    /** Whether it is a sink whose files the engine stages and publishes. */
    default boolean writesFiles() {
        return operator() instanceof FileSink;
    }

    /** Whether it is a sink that stages and publishes its own output, as one for a database does. */
    default boolean publishesItself() {
        return operator() instanceof Sink;
    }
}
