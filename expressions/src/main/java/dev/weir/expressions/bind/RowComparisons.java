package dev.weir.expressions.bind;

import dev.weir.api.Limits;
import dev.weir.expressions.syntax.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Spells out comparisons of several values at once, such as {@code (a, b) in ((1, 2), (3, 4))}. */
final class RowComparisons {

    private RowComparisons() {}

    /**
     * Rewrites a comparison of rows as comparisons of their values. Returns empty unless the call compares rows of equal length. Nested
     * rows are not supported, because the rewrite repeats values and the result could grow without bound.
     */
    static Optional<Syntax> spellOut(Syntax.Call call) {
        List<List<Syntax>> rows = new ArrayList<>();
        for (Syntax argument : call.arguments()) {
            if (!(argument instanceof Syntax.Call row && row.name().equals("row"))
                    || row.arguments().stream().anyMatch(RowComparisons::hasRow)
                    || (!rows.isEmpty() && row.arguments().size() != rows.get(0).size())) {
                return Optional.empty();
            }
            rows.add(row.arguments());
        }
        Syntax.Span span = call.span();
        return Optional.ofNullable(
                switch (call.name()) {
                    case "=", "==" -> pairs("and", "=", rows.get(0), rows.get(1), span);
                    case "<>", "!=", "is distinct from" -> pairs("or", call.name(), rows.get(0), rows.get(1), span);
                    case "in" ->
                        new Syntax.Call(
                                "or",
                                rows.stream()
                                        .skip(1)
                                        .map(row -> pairs("and", "=", rows.get(0), row, span))
                                        .toList(),
                                span);
                    case "<", "<=", ">", ">=" ->
                        rows.get(0).size() > Limits.NESTING
                                ? null
                                : ordered(call.name(), rows.get(0), rows.get(1), span);
                    default -> null;
                });
    }

    private static boolean hasRow(Syntax value) {
        return value.anyMatch(
                part -> part instanceof Syntax.Call call && call.name().equals("row"));
    }

    private static Syntax pairs(
            String junction, String operator, List<Syntax> left, List<Syntax> right, Syntax.Span span) {
        return new Syntax.Call(
                junction,
                IntStream.range(0, left.size())
                        .<Syntax>mapToObj(i -> new Syntax.Call(operator, List.of(left.get(i), right.get(i)), span))
                        .toList(),
                span);
    }

    /** Rewrites an ordering comparison of two rows lexicographically: the first pair of values that are not equal decides. */
    private static Syntax ordered(String operator, List<Syntax> left, List<Syntax> right, Syntax.Span span) {
        int last = left.size() - 1;
        Syntax rest = new Syntax.Call(operator, List.of(left.get(last), right.get(last)), span);
        for (int i = last - 1; i >= 0; i--) {
            List<Syntax> pair = List.of(left.get(i), right.get(i));
            Syntax tied = new Syntax.Call("and", List.of(new Syntax.Call("=", pair, span), rest), span);
            rest = new Syntax.Call("or", List.of(new Syntax.Call(operator.substring(0, 1), pair, span), tied), span);
        }
        return rest;
    }
}
