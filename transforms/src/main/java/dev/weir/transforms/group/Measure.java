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
 * One quantity that is accumulated for each group, such as a count or a sum. Aggregate functions are computed from measures.
 *
 * @param filter the condition that selects the records to accumulate, or null for all records
 * @param detail the {@link Percentile} or {@link Collected} settings for those two kinds, and null for the others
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
        /** Collects {@link Packed} values into an array or a joined text. */
        COLLECTED(null);

        private final @Nullable Fold fold;

        Kind(@Nullable Fold fold) {
            this.fold = fold;
        }
    }

    public Measure(Kind kind, Node argument, @Nullable Node filter) {
        this(kind, argument, filter, null);
    }

    /**
     * Returns the measure that yields a group key's value. If equal keys can be written differently, as 2.5 and 2.50 can, it takes the
     * minimum, so that the same form is chosen on every run.
     */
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
     * Whether the measure can be computed separately for any parts of a group, and the results then merged. Only the last digits of a
     * floating-point sum depend on the choice of parts, as they already depend on the input's splits.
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

    /** Returns the measure's result for a group with no records. */
    public @Nullable Object ofNothing() {
        return isOrdered() ? new OrderedValues(this, 0).result() : fold().resultOf(null);
    }

    boolean isOrdered() {
        return kind.fold == null;
    }

    /**
     * Returns the fold that accumulates this measure. For an ordered measure it is a count, because a percentile must know the number of
     * values before it reads the first.
     */
    Fold fold() {
        return Objects.requireNonNullElse(kind.fold, Fold.COUNT);
    }

    /**
     * Returns the {@link OrderedText} nodes in the measures' arguments. These mark text that is compared for order but may really hold
     * values of another type, such as numbers.
     */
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

    /** Whether the measure's result is an array or a joined text, and so grows with the group. */
    boolean isCollection() {
        return keepsNulls() || kind == Kind.COLLECTED;
    }
}
