package dev.weir.transforms.group;

import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.transforms.table.Fold;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something collected for each group.
 *
 * @param filter which records count
 * @param detail a {@link Percentile} or a {@link Collected}, for those two kinds
 */
public record Measure(
        Kind kind,
        Node argument,
        @Nullable Node filter,
        @Nullable Serializable detail) implements Serializable {

    /** What is collected. A kind with no fold of its own needs the group's values in order, and so a sorted shuffle. */
    public enum Kind {
        COUNT(Fold.COUNT),
        SUM(Fold.SUM),
        MIN(Fold.MIN),
        MAX(Fold.MAX),
        /** In a window, the first value of the frame that is not null. */
        ANY(Fold.ANY),
        /** Only for a window: the last value of the frame that is not null. */
        LAST(Fold.ANY),
        SKETCH(Fold.SKETCH),
        COUNT_DISTINCT(null),
        SUM_DISTINCT(null),
        PERCENTILE(null),
        MODE(null),
        ARRAY(null),
        ARRAY_DISTINCT(null),
        /** An array or a text, of {@link Packed} values. */
        COLLECTED(null);

        private final @Nullable Fold fold;

        Kind(@Nullable Fold fold) {
            this.fold = fold;
        }
    }

    public Measure(Kind kind, Node argument, @Nullable Node filter) {
        this(kind, argument, filter, null);
    }

    /** The measure that gives a key's value. Of equal keys that may be spelled differently, the same spelling must win on every run. */
    static Measure ofKey(Node key) {
        return new Measure(hasOneSpelling(key) ? Kind.ANY : Kind.MIN, key, null);
    }

    /** Whether equal values are always written alike, which 2.5 and 2.50 are not. */
    private static boolean hasOneSpelling(Node value) {
        return switch (value.type().kind()) {
            case STRING, INT, LONG, BOOLEAN, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> true;
            default -> false;
        };
    }

    /**
     * Whether its result can be worked out for any parts of a group, and then merged. Only the last digits of a floating-point sum depend on
     * those parts, as they do on the splits of the input.
     */
    public boolean isMergeable() {
        return kind == Kind.COUNT
                || kind == Kind.SUM
                || ((kind == Kind.MIN || kind == Kind.MAX) && hasOneSpelling(argument));
    }

    public List<Node> nodes() {
        return filter == null ? List.of(argument) : List.of(filter, argument);
    }

    public Measure withNodes(UnaryOperator<Node> change) {
        return new Measure(kind, change.apply(argument), filter == null ? null : change.apply(filter), detail);
    }

    /** Its result for a group with no records. */
    public @Nullable Object ofNothing() {
        return isOrdered() ? new OrderedValues(this, 0).result() : fold().resultOf(null);
    }

    boolean isOrdered() {
        return kind.fold == null;
    }

    /** An ordered measure folds its count, which a percentile needs before its first value. */
    Fold fold() {
        return Objects.requireNonNullElse(kind.fold, Fold.COUNT);
    }

    /** The values that these measures put in order, and that may be text which stands for something else. */
    static List<OrderedText> orderedText(List<Measure> measures) {
        return measures.stream()
                .flatMap(measure -> orderedText(measure.argument()))
                .toList();
    }

    private static Stream<OrderedText> orderedText(Node node) {
        return node instanceof OrderedText text
                ? Stream.of(text)
                : node.children().stream().flatMap(Measure::orderedText);
    }

    boolean keepsNulls() {
        return kind == Kind.ARRAY || kind == Kind.ARRAY_DISTINCT;
    }

    /** Whether its result grows with the group. */
    boolean isCollection() {
        return keepsNulls() || kind == Kind.COLLECTED;
    }
}
