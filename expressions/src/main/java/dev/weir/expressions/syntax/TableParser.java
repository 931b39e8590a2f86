package dev.weir.expressions.syntax;

import java.util.List;
import java.util.Locale;

/** Reads the {@code from} of a query. */
record TableParser(Tokens tokens, Parser values, QueryParser queries) {

    Query.Table from() {
        Query.Table left = joins();
        while (tokens.take(",")) {
            Syntax.Span comma = tokens.span(tokens.last().start(), List.of());
            left = new Query.Joined(Query.JoinType.INNER, false, left, joins(), null, List.of(), false, comma);
        }
        return left;
    }

    /** In {@code a join b join c on x on y}, the second join is the right side of the first. */
    private Query.Table joins() {
        Query.Table left = aliased();
        while (true) {
            int start = tokens.peek().start();
            tokens.refuse("positional", "Number the rows of each side with row_number, and join on that.");
            if (tokens.take("lateral", "view")) {
                left = lateralView(left, start);
                continue;
            }
            boolean natural = tokens.take("natural");
            boolean asOf = tokens.take("asof");
            boolean cross = tokens.take("cross");
            Query.JoinType type = cross ? Query.JoinType.INNER : type();
            if (tokens.peek().start() == start && !tokens.peek().is("join")) {
                return left;
            }
            tokens.expect("join");
            Syntax.Span span = tokens.span(start, List.of());
            Query.Table right = cross || natural ? aliased() : tokens.nested(this::joins);
            Syntax on = !cross && !natural && tokens.take("on") ? values.expression() : null;
            List<Query.Identifier> using =
                    !cross && !natural && on == null && tokens.take("using") ? queries.columns() : List.of();
            if (!cross && !natural && on == null && using.isEmpty()) {
                throw tokens.unexpected("\"on\" or \"using\"");
            }
            left = new Query.Joined(type, asOf, left, right, on, using, natural, span);
        }
    }

    private Query.JoinType type() {
        // Hive puts "left" before "semi" and "anti".
        if (tokens.peek(1).is("semi") || tokens.peek(1).is("anti")) {
            tokens.take("left");
        }
        String word = tokens.takeAny(List.of("inner", "left", "right", "full", "semi", "anti"));
        if (word != null && List.of("left", "right", "full").contains(word)) {
            tokens.take("outer");
        }
        return word == null ? Query.JoinType.INNER : Query.JoinType.valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** Hive's {@code lateral view outer explode(x) t as a, b}. */
    private Query.Table lateralView(Query.Table left, int start) {
        queries.count();
        Query.JoinType type = tokens.take("outer") ? Query.JoinType.LEFT : Query.JoinType.INNER;
        tokens.refuse("posexplode", "Use unnest(x) with ordinality, which counts from 1.");
        tokens.expect("explode");
        Query.Unnest elements = new Query.Unnest(tokens.bracketed(values::expression), false);
        Query.Identifier alias =
                tokens.peek().is("as") ? new Query.Identifier("", tokens.span(start, List.of())) : queries.identifier();
        tokens.expect("as");
        Query.Table right = new Query.Aliased(elements, alias, tokens.separated(",", queries::identifier));
        return new Query.Joined(type, false, left, right, null, List.of(), false, tokens.span(start, List.of()));
    }

    private Query.Table aliased() {
        Query.Table table = table();
        Query.Identifier alias = queries.alias();
        Query.Table named = alias == null ? table : new Query.Aliased(table, alias, queries.columns());
        tokens.refuse("tablesample", "Filter on a hash of a key, such as md5(id) < '1'.");
        tokens.refuse("using sample", "Filter on a hash of a key, such as md5(id) < '1'.");
        tokens.refuse("pivot", "Use the pivot stage, or aggregates with a filter.");
        tokens.refuse("unpivot", "Use the unpivot stage, or union all.");
        return named;
    }

    private Query.Table table() {
        tokens.take("lateral");
        Token first = tokens.peek();
        if (first.is("(")) {
            return queries.startsAt(1)
                    ? new Query.Derived(tokens.bracketed(queries::query))
                    : tokens.bracketed(() -> tokens.nested(this::from));
        } else if (first.kind() == Token.Kind.TEXT) {
            return queries.use(new Query.Named(
                    new Query.Identifier(tokens.advance().text(), tokens.span(first.start(), List.of())), true));
        } else if (!first.isName() || first.isAmong(QueryParser.CLAUSES)) {
            throw tokens.unexpected("a table");
        } else if (tokens.peek(1).is("(")) {
            if (tokens.takeAny(List.of("unnest", "explode")) == null) {
                throw tokens.problem("Weir has no table function \"" + first.text() + "\". It has unnest.");
            }
            queries.count();
            return new Query.Unnest(tokens.bracketed(values::expression), tokens.take("with", "ordinality"));
        }
        String name = String.join(".", tokens.separated(".", () -> tokens.name().text()));
        Query.Named table =
                queries.use(new Query.Named(new Query.Identifier(name, tokens.span(first.start(), List.of())), false));
        if (tokens.peek().is("-")) {
            throw tokens.problem("a table's name with a dash in it takes double quotes.");
        }
        return table;
    }
}
