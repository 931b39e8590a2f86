package dev.weir.expressions.syntax;

import dev.weir.api.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a query. */
public final class QueryParser {

    public static final int MAX_CHARACTERS = 200_000;

    /** The maximum total number of tables, {@code select}s and {@code values} in a query. The code that walks a query is recursive. */
    public static final int MAX_TABLES = 1000;

    /** The words that start a clause. They cannot be a value, and can be an alias only after {@code as}. */
    static final Set<String> CLAUSES = Set.of(
            "select",
            "from",
            "where",
            "group",
            "having",
            "order",
            "limit",
            "union",
            "intersect",
            "except",
            "join",
            "on",
            "using",
            "as");

    /** Further words that can be an alias only after {@code as}. */
    private static final Set<String> KEYWORDS = Set.of(
            "window",
            "qualify",
            "offset",
            "fetch",
            "minus",
            "inner",
            "left",
            "right",
            "full",
            "cross",
            "natural",
            "asof",
            "semi",
            "anti",
            "lateral",
            "with",
            "into",
            "for",
            "pivot",
            "unpivot",
            "tablesample",
            "positional",
            "cluster",
            "distribute",
            "sort",
            "and",
            "or",
            "not",
            "when",
            "then",
            "else",
            "end");

    private static final Set<String> AFTER_QUERY =
            Set.of("union", "intersect", "except", "minus", "order", "limit", "offset", "fetch");

    private final Tokens tokens;
    private final Parser values;
    private final TableParser tables;
    private final List<Query.Named> named = new ArrayList<>();
    private final List<Query.Select> selects = new ArrayList<>();

    private final Deque<String> visible = new ArrayDeque<>();
    private int tableCount;

    /**
     * A whole query.
     *
     * @param tables each use of a table that the query does not define with {@code with}
     * @param selects every SELECT in the query, at any depth
     */
    public record Parsed(Query query, List<Query.Named> tables, List<Query.Select> selects) {}

    private QueryParser(String text) {
        tokens = new Tokens(text);
        values = new Parser(tokens, this);
        tables = new TableParser(tokens, values, this);
    }

    /** @throws SyntaxException if the text is not one query */
    public static Parsed parse(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw new SyntaxException("it is longer than the limit of " + MAX_CHARACTERS + " characters.", 0, 1);
        }
        QueryParser parser = new QueryParser(text);
        Query query = parser.query();
        boolean isClosed = parser.tokens.take(";");
        if (parser.tokens.peek().kind() != Token.Kind.END) {
            throw isClosed
                    ? parser.tokens.problem("only one query may stand here.")
                    : parser.tokens.unexpected("the end of the query");
        }
        return new Parsed(query, parser.named, parser.selects);
    }

    /** The tokens of a query that are identifiers. A word such as {@code day} may be one in one place, and a unit in another. */
    static Set<Token> identifiersIn(String text) {
        QueryParser parser = new QueryParser(text);
        Query unused = parser.query();
        return parser.tokens.identifiers();
    }

    /** Whether a query starts so many tokens ahead. Brackets may also open an expression or a join that only begins with a query. */
    boolean startsAt(int ahead) {
        int at = ahead;
        for (; tokens.peek(at).is("(") && at - ahead <= Limits.NESTING; at++) {
            Token after = tokens.peek(tokens.closerOf(at) + 1);
            if (!after.is(")") && !after.isAmong(AFTER_QUERY)) {
                return false;
            }
        }
        Token first = tokens.peek(at);
        return first.is("select")
                || first.is("from")
                || (first.is("with") && tokens.peek(at + 1).isName())
                || (first.is("values") && tokens.peek(at + 1).is("("));
    }

    /** Notes a use of a table. */
    Query.Named use(Query.Named table) {
        count();
        if (table.isPath() || !visible.contains(table.name().text().toLowerCase(Locale.ROOT))) {
            named.add(table);
        }
        return table;
    }

    void count() {
        if (++tableCount > MAX_TABLES) {
            throw tokens.problem("it has more than the limit of " + MAX_TABLES + " tables and selects.");
        }
    }

    Query query() {
        return tokens.nested(() -> {
            int start = tokens.peek().start();
            List<Query.With> with = List.of();
            if (tokens.take("with")) {
                tokens.refuse("recursive", "Write each level as a join of its own.");
                with = tokens.separated(",", this::with);
            }
            Query.Body body = setOperations(
                    List.of("union", "except", "minus"), () -> setOperations(List.of("intersect"), this::body));
            for (String words : List.of("cluster by", "distribute by", "sort by")) {
                tokens.refuse(words, "Use order by, or leave it out.");
            }
            List<Syntax.SortKey> orderBy = values.calls().orderBy();
            Syntax limit = limit();
            if (limit != null && tokens.peek().is(",")) {
                throw tokens.problem("Weir has no \"limit m, n\". Write limit n offset m.");
            }
            Syntax offset = tokens.take("offset") ? values.operand() : null;
            if (offset != null) {
                tokens.takeAny(List.of("rows", "row"));
            }
            limit = limit == null ? limit() : limit;
            with.forEach(each -> visible.pop());
            return new Query(with, body, orderBy, limit, offset, tokens.span(start, List.of()));
        });
    }

    private Query.With with() {
        Query.Identifier name = identifier();
        List<Query.Identifier> columns = columns();
        tokens.expect("as");
        // Hints, which change no result.
        if (!tokens.take("materialized")) {
            tokens.take("not", "materialized");
        }
        Query query = tokens.bracketed(this::query);
        visible.push(name.text().toLowerCase(Locale.ROOT));

        return new Query.With(name, columns, query);
    }

    private @Nullable Syntax limit() {
        if (tokens.take("limit")) {
            return tokens.take("all") ? values.literal(null) : values.operand();
        } else if (!tokens.take("fetch", "first") && !tokens.take("fetch", "next")) {
            return null;
        }
        Syntax count = tokens.peek().is("row") || tokens.peek().is("rows") ? values.literal(1L) : values.operand();
        tokens.expect(tokens.peek().is("row") ? "row" : "rows");
        tokens.refuse("with ties", "Use qualify with rank().");
        tokens.expect("only");
        return count;
    }

    private Query.Body setOperations(List<String> words, Supplier<Query.Body> operand) {
        Query.Body left = operand.get();
        for (String word = tokens.takeAny(words); word != null; word = tokens.takeAny(words)) {
            Query.Identifier operator = new Query.Identifier(
                    word.equals("minus") ? "except" : word,
                    tokens.span(tokens.last().start(), List.of()));
            boolean all = !tokens.take("distinct") && tokens.take("all");
            tokens.refuse(
                    "by name", "List the columns in one order, or use the union stage, which matches them by name.");
            left = new Query.SetOperation(operator, all, left, operand.get());
        }
        return left;
    }

    private Query.Body body() {
        count();
        if (tokens.peek().is("(")) {
            return new Query.Nested(tokens.bracketed(this::query));
        } else if (tokens.take("values")) {
            return new Query.Values(tokens.separated(",", () -> tokens.bracketed(values::expressions)));
        }
        for (String word : List.of("insert", "update", "delete", "merge", "create", "drop", "alter", "set")) {
            tokens.refuse(word, "A query only gives rows. A sink after it writes them.");
        }
        Query.Select select = select();
        selects.add(select);
        return select;
    }

    private Query.Select select() {
        int start = tokens.peek().start();
        Query.Table from = tokens.take("from") ? tables.from() : null;
        boolean distinct = false;
        List<Syntax> distinctOn = List.of();
        List<Query.Item> items =
                List.of(new Query.Star(null, List.of(), List.of(), new Syntax.Span(start, start + 1, 1)));
        if (from == null || tokens.peek().is("select")) {
            tokens.expect("select");
            distinctOn = tokens.take("distinct", "on") ? tokens.bracketed(values::expressions) : List.of();
            distinct = distinctOn.isEmpty() && !tokens.take("all") && tokens.take("distinct");
            if (tokens.peek(1).kind() == Token.Kind.NUMBER) {
                tokens.refuse("top", "Put limit at the end of the query.");
            }
            items = items();
            tokens.refuse("into", "A sink after the query writes its rows.");
            from = from == null && tokens.take("from") ? tables.from() : from;
        }
        Syntax where = tokens.take("where") ? values.expression() : null;
        Query.GroupBy groupBy = new GroupByParser(tokens, values).groupBy();
        Syntax having = tokens.take("having") ? values.expression() : null;
        Map<String, WindowSyntax> windows = new HashMap<>();
        windows(windows);
        Syntax qualify = tokens.take("qualify") ? values.expression() : null;
        windows(windows);
        return new Query.Select(
                distinct,
                distinctOn,
                items,
                from,
                where,
                groupBy,
                having,
                windows,
                qualify,
                new Syntax.Span(start, start + 1, 1));
    }

    private void windows(Map<String, WindowSyntax> windows) {
        for (boolean more = tokens.take("window"); more; more = tokens.take(",")) {
            Token name = tokens.name();
            tokens.expect("as");
            if (windows.put(name.text().toLowerCase(Locale.ROOT), values.calls().window()) != null) {
                throw new SyntaxException("two windows have this name.", name.start(), name.end());
            }
        }
    }

    /** Parses the items of a select list, which may end with a trailing comma. */
    private List<Query.Item> items() {
        List<Query.Item> items = new ArrayList<>();
        do {
            items.add(item());
        } while (tokens.take(",") && !tokens.peek().is("from"));
        return items;
    }

    private Query.Item item() {
        int start = tokens.peek().start();
        Query.Identifier table = null;
        if (tokens.peek().isName() && tokens.peek(1).is(".") && tokens.peek(2).is("*")) {
            table = identifier();
            tokens.expect(".");
        }
        if (!tokens.take("*")) {
            return value();
        }
        List<Query.Identifier> excluded = List.of();
        if (tokens.take("exclude") || (tokens.peek(1).is("(") && !startsAt(2) && tokens.take("except"))) {
            excluded = tokens.peek().is("(") ? columns() : List.of(identifier());
        }
        List<Query.Value> replaced =
                tokens.take("replace") ? tokens.bracketed(() -> tokens.separated(",", this::value)) : List.of();
        return new Query.Star(table, excluded, replaced, tokens.span(start, List.of()));
    }

    private Query.Value value() {
        return new Query.Value(values.expression(), alias());
    }

    /** Parses an alias if one comes next, and otherwise returns null. */
    Query.@Nullable Identifier alias() {
        Token next = tokens.peek();
        boolean isBare = next.isName() && !next.isAmong(CLAUSES) && !next.isAmong(KEYWORDS);
        if (isBare
                && next.kind() == Token.Kind.WORD
                && tokens.last().kind() == Token.Kind.NUMBER
                && tokens.last().end() == next.start()) {
            throw tokens.problem(
                    "a number has \"" + next.text()
                            + "\" straight after it. Write it in decimal digits alone, and give it a type with cast. Before an alias, write \"as\".");
        }
        return tokens.take("as") || isBare ? identifier() : null;
    }

    Query.Identifier identifier() {
        Token name = tokens.name();
        return new Query.Identifier(tokens.identifier(name), tokens.span(name.start(), List.of()));
    }

    /** Parses a list of names in brackets if one comes next, and otherwise returns an empty list. */
    List<Query.Identifier> columns() {
        return tokens.peek().is("(") ? tokens.bracketed(() -> tokens.separated(",", this::identifier)) : List.of();
    }
}
