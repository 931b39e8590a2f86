package dev.weir.transforms.group;

import dev.weir.expressions.eval.Node;
import java.io.Serializable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A window frame: the range of records, relative to the current one, over which a window column is computed. */
public record Frame(Edge start, Edge end) implements Serializable {

    public static final Frame WHOLE_GROUP = new Frame(new Unbounded(), new Unbounded());

    /** The frame from the group's first record to the current record. */
    public static final Frame SO_FAR = new Frame(new Unbounded(), new Rows(0));

    /** The frame from the group's first record to the current record's last peer. Peers are records that tie in the order. */
    public static final Frame WITH_PEERS = new Frame(new Unbounded(), new Groups(0));

    /** The first or the last record of a frame. */
    public sealed interface Edge extends Serializable {}

    /** An edge at the first or the last record of the whole group. */
    record Unbounded() implements Edge {}

    /** An edge {@code offset} records after the current record, or before it if the offset is negative. */
    record Rows(long offset) implements Edge {}

    /** An edge at the first or the last record of the peer group that lies {@code offset} peer groups after the current record's. */
    record Groups(long offset) implements Edge {}

    /**
     * An edge at the first or the last record whose order key does not lie beyond a limit.
     *
     * @param limit is evaluated on the current record. If its value is null, the edge is the current record's first or last peer
     */
    record Range(Node key, Node limit, boolean descending, boolean nullsFirst) implements Edge {}

    Frame withNodes(UnaryOperator<Node> change) {
        return new Frame(withNodes(start, change), withNodes(end, change));
    }

    private static Edge withNodes(Edge edge, UnaryOperator<Node> change) {
        return edge instanceof Range range
                ? new Range(
                        change.apply(range.key()), change.apply(range.limit()), range.descending(), range.nullsFirst())
                : edge;
    }

    /** Returns the key and limit expressions of the frame's {@link Range} edges. */
    Stream<Node> nodes() {
        return Stream.of(start, end)
                .flatMap(edge -> edge instanceof Range range ? Stream.of(range.key(), range.limit()) : Stream.empty());
    }
}
