package dev.weir.etl.graph;

import dev.weir.api.io.Action;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.Marked;
import dev.weir.api.io.Sink;
import dev.weir.api.io.Source;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.Transform;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A stage or a step, with methods that tell its operator's role. Call an {@code as} method only if the operator has that role. */
@FunctionalInterface
public interface OperatorHolder {
    Operator operator();

    /** Returns a holder for the operator of a plan that is not yet a stage. */
    static OperatorHolder of(StagePlan plan) {
        return plan::operator;
    }

    default OperatorRole role() {
        return OperatorRole.of(operator());
    }

    default boolean isSource() {
        return role() == OperatorRole.SOURCE;
    }

    default boolean isTransform() {
        return role() == OperatorRole.TRANSFORM;
    }

    /** Whether the operator brings records together by their keys, as a join or a group-by does. */
    default boolean isKeyed() {
        return role() == OperatorRole.KEYED;
    }

    /** Whether the operator is made of several steps. */
    default boolean hasSteps() {
        return role() == OperatorRole.STEPS;
    }

    /** Whether the operator is a sink whose files the engine stages and publishes. */
    default boolean writesFiles() {
        return role() == OperatorRole.FILE_SINK;
    }

    /** Whether the operator is a sink that stages and publishes its own output, as a database sink does. */
    default boolean publishesItself() {
        return role() == OperatorRole.SINK;
    }

    /** Whether the operator is keyed, and shuffles its records with this exchange. */
    default boolean hasExchange(Exchange exchange) {
        return isKeyed() && asKeyed().exchange() == exchange;
    }

    /** Whether the operator is a file sink with this mode. */
    default boolean writesFilesIn(FileSink.Mode mode) {
        return writesFiles() && asFileSink().destination().mode() == mode;
    }

    /** Returns the files that the operator reads. The list is empty unless it is a source of files. */
    default List<Path> filesRead() {
        return isSource() ? asSource().files() : List.of();
    }

    /** Returns a file sink's destination or the path of an operator's mark, as it was written. It is null for other operators. */
    default @Nullable String pathWritten() {
        if (writesFiles()) {
            return asFileSink().destination().path();
        }
        return operator() instanceof Marked marked ? marked.markPath() : null;
    }

    default Source asSource() {
        return (Source) operator();
    }

    default Transform asTransform() {
        return (Transform) operator();
    }

    default KeyedOperator asKeyed() {
        return (KeyedOperator) operator();
    }

    default Steps asSteps() {
        return (Steps) operator();
    }

    default FileSink asFileSink() {
        return (FileSink) operator();
    }

    default Sink asSink() {
        return (Sink) operator();
    }

    default Action asAction() {
        return (Action) operator();
    }
}
