package dev.weir.transforms.group;

import dev.weir.expressions.eval.Node;
import java.io.Serializable;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The records around the current one that a window's column sees. */
public record Frame(Edge start, Edge end) implements Serializable {

    public static final Frame WHOLE_GROUP = new Frame(new Unbounded(), new Unbounded());

    /** From the group's first record to this one. */
    public static final Frame SO_FAR = new Frame(new Unbounded(), new Rows(0));

    /** From the group's first record to the last that ties with this one. */
    public static final Frame WITH_PEERS = new Frame(new Unbounded(), new Groups(0));

    /** The first or the last record of a frame. */
    public sealed interface Edge extends Serializable {}

    /** That of the group. */
    record Unbounded() implements Edge {}

    /** So many records after the current one, or before it if the offset is negative. */
    record Rows(long offset) implements Edge {}

    /** That of the records which tie, so many such sets after the current one's. */
    record Groups(long offset) implements Edge {}

    /**
     * That of the records whose key does not lie beyond a limit.
     *
     * @param limit is evaluated on the current record. If it is null, the edge is that of the records which tie with that one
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

    /** The expressions that its edges compare. */
    Stream<Node> nodes() {
        return Stream.of(start, end)
                .flatMap(edge -> edge instanceof Range range ? Stream.of(range.key(), range.limit()) : Stream.empty());
    }
}
