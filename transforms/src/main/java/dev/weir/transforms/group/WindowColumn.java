package dev.weir.transforms.group;

import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A value that a window computes for each record from the record's position in its group. */
public sealed interface WindowColumn extends Serializable {

    /** Returns a copy of this column with {@code change} applied to each of its expressions. */
    WindowColumn withNodes(UnaryOperator<Node> change);

    default List<Node> nodes() {
        List<Node> nodes = new ArrayList<>();
        WindowColumn unused = withNodes(node -> {
            nodes.add(node);
            return node;
        });
        return nodes;
    }

    /** Whether the column can be computed only after all the records of the group have arrived. */
    default boolean needsWholeGroup() {
        return this instanceof Framed || this instanceof Nth || this == Place.GROUP_SIZE || this == Place.LAST_PEER;
    }

    /** A number that follows from the order alone. */
    enum Place implements WindowColumn {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        GROUP_SIZE,
        /** The row number of the last record that ties with the current record. */
        LAST_PEER;

        @Override
        public WindowColumn withNodes(UnaryOperator<Node> change) {
            return this;
        }
    }

    /**
     * The value of an expression at another record of the group, as for {@code lag} and {@code lead}.
     *
     * @param steps the distance to that record, negative for an earlier one
     * @param fallback the value to use if the group has no such record
     */
    record Neighbour(Node value, int steps, Node fallback) implements WindowColumn {

        /** The value at the record itself. */
        static Neighbour own(Node value) {
            return new Neighbour(value, 0, Nodes.NULL);
        }

        @Override
        public WindowColumn withNodes(UnaryOperator<Node> change) {
            return new Neighbour(change.apply(value), steps, change.apply(fallback));
        }
    }

    /** A measure of the records so far. */
    record Running(Measure measure) implements WindowColumn {

        @Override
        public WindowColumn withNodes(UnaryOperator<Node> change) {
            return new Running(measure.withNodes(change));
        }
    }

    /** A measure of the records in a frame. The measure has no filter: a record that should not count has a null argument instead. */
    record Framed(Measure measure, Frame frame) implements WindowColumn {
        public boolean coversWholeGroup() {
            return frame.equals(Frame.WHOLE_GROUP);
        }

        @Override
        public WindowColumn withNodes(UnaryOperator<Node> change) {
            return new Framed(measure.withNodes(change), frame.withNodes(change));
        }
    }

    /** The value at one record of a frame, counted from 1, or at its last if the number is -1. */
    record Nth(Node value, long number, Frame frame) implements WindowColumn {

        @Override
        public WindowColumn withNodes(UnaryOperator<Node> change) {
            return new Nth(change.apply(value), number, frame.withNodes(change));
        }
    }
}
