package dev.weir.expressions.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads a {@code group by}, and spells out its {@code rollup}s and {@code cube}s as grouping sets. */
record GroupByParser(Tokens tokens, Parser values) {

    private static final int MAX_SETS = 1024;
    private static final int MAX_KEYS = 1000;

    Query.GroupBy groupBy() {
        if (!tokens.take("group", "by")) {
            return new Query.GroupBy(false, List.of());
        } else if (tokens.take("all")) {
            return new Query.GroupBy(true, List.of());
        }
        List<List<Syntax>> sets = List.of(List.of());
        do {
            sets = product(sets, element());
        } while (tokens.take(","));
        // Hive puts these words after the list.
        List<List<Syntax>> listed = sets.get(0).stream().map(List::of).toList();
        if (sets.size() == 1 && tokens.take("with", "rollup")) {
            sets = rollup(listed);
        } else if (sets.size() == 1 && tokens.take("with", "cube")) {
            sets = cube(listed);
        } else if (tokens.peek().is("grouping")) {
            throw tokens.problem(
                    "grouping sets take the place of the list, as in group by grouping sets ((a, b), (a)).");
        }
        return new Query.GroupBy(false, sets);
    }

    private List<List<Syntax>> element() {
        if (tokens.take("grouping", "sets")) {
            List<List<Syntax>> sets = new ArrayList<>();
            tokens.expect("(");
            do {
                sets.addAll(tokens.nested(this::element));
                requireWithinLimit(sets.size());
            } while (tokens.take(","));
            tokens.expect(")");
            return sets;
        }
        String word = tokens.peek(1).is("(") ? tokens.takeAny(List.of("rollup", "cube")) : null;
        if (word == null) {
            return List.of(set());
        }
        List<List<Syntax>> parts = tokens.bracketed(() -> tokens.separated(",", this::set));
        return word.equals("rollup") ? rollup(parts) : cube(parts);
    }

    private List<Syntax> set() {
        if (tokens.take("(", ")")) {
            return List.of();
        }
        Syntax value = values.expression();
        return value instanceof Syntax.Call row && row.name().equals("row") ? row.arguments() : List.of(value);
    }

    private List<List<Syntax>> rollup(List<List<Syntax>> parts) {
        requireWithinLimit(parts.size() + 1);
        List<List<Syntax>> sets = new ArrayList<>();
        for (int count = parts.size(); count >= 0; count--) {
            sets.add(parts.stream().limit(count).flatMap(List::stream).toList());
        }
        return sets;
    }

    private List<List<Syntax>> cube(List<List<Syntax>> parts) {
        List<List<Syntax>> sets = List.of(List.of());
        for (List<Syntax> part : parts) {
            sets = product(sets, List.of(part, List.of()));
        }
        return sets;
    }

    private List<List<Syntax>> product(List<List<Syntax>> firsts, List<List<Syntax>> seconds) {
        requireWithinLimit(firsts.size() * seconds.size());
        if (firsts.get(0).size() + seconds.get(0).size() > MAX_KEYS) {
            throw tokens.problem("it groups by more than the limit of " + MAX_KEYS + " expressions.");
        }
        return firsts.stream()
                .flatMap(first -> seconds.stream()
                        .map(second ->
                                Stream.concat(first.stream(), second.stream()).toList()))
                .toList();
    }

    private void requireWithinLimit(int sets) {
        if (sets > MAX_SETS) {
            throw tokens.problem("it has more than the limit of " + MAX_SETS + " grouping sets.");
        }
    }
}
