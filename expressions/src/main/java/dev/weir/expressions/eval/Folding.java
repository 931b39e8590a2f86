package dev.weir.expressions.eval;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;

/** Works out the parts of an expression that are the same for every record, so that it is faster and can be tested against statistics. */
public final class Folding {

    private static final int LONGEST_TEXT = 1000;

    private Folding() {}

    /** An expression with the same values and the same rejects. */
    public static Node fold(Node original) {
        Node node = Nodes.withChildren(original, Folding::fold);
        List<Node> children = node.children();
        if (!children.isEmpty()
                && !(node instanceof OrderedText)
                && children.stream().allMatch(Node.Constant.class::isInstance)) {
            return constant(node);
        }
        boolean compares =
                node instanceof Comparison || node instanceof Comparison.Between || node instanceof Comparison.In;
        return compares
                        && children.stream().anyMatch(Folding::isWidenedDate)
                        && children.stream().allMatch(child -> isWidenedDate(child) || isMidnight(child))
                ? Nodes.withChildren(node, Folding::asDate)
                : node;
    }

    private static Node constant(Node node) {
        try {
            Object value = node.evaluate(new Event(EventMetadata.at(Instant.EPOCH)));
            boolean isSmall = value instanceof Text text
                    ? text.length() <= LONGEST_TEXT
                    : !(value instanceof List || value instanceof Map || value instanceof byte[]);
            return isSmall ? new Node.Constant(value instanceof Text text ? text.compact() : value) : node;
        } catch (BadRecordException | UserException e) {
            // Leave the node unfolded, so that it fails only if a record reaches it.
            return node;
        }
    }

    /** A date that is compared as a timestamp, as it is beside {@code date '2024-01-01' + interval '1' month}. */
    private static boolean isWidenedDate(Node node) {
        return node instanceof Call call
                && call.operation() instanceof Cast cast
                && cast.type().is(Type.Kind.TIMESTAMP)
                && call.children().get(0).type().is(Type.Kind.DATE);
    }

    private static boolean isMidnight(Node node) {
        return node instanceof Node.Constant constant
                && constant.value() instanceof LocalDateTime moment
                && moment.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    private static Node asDate(Node node) {
        return node instanceof Node.Constant constant && constant.value() instanceof LocalDateTime moment
                ? new Node.Constant(moment.toLocalDate())
                : node.children().get(0);
    }
}
