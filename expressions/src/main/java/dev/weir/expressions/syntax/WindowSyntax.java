package dev.weir.expressions.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A window as it was written after {@code over}.
 *
 * @param base the name of the window that it adds to, or empty
 */
public record WindowSyntax(
        String base,
        List<Syntax> partitionBy,
        List<Syntax.SortKey> orderBy,
        @Nullable Frame frame,
        Syntax.Span span) {

    /** The rows around the current one that an aggregate sees. */
    public record Frame(Unit unit, Bound start, Bound end) {}

    /** What a frame's offsets count: rows, the values of the order, or sets of rows that tie. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** One end of a frame. Only {@code PRECEDING} and {@code FOLLOWING} have an offset. */
    public record Bound(Side side, @Nullable Syntax offset) {}

    /** Where an end lies, from the earliest to the latest. */
    public enum Side {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }
}
