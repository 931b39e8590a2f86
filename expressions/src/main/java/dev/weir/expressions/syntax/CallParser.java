package dev.weir.expressions.syntax;

import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what follows a function's name: its arguments, the clauses of aggregates and windows, and the types of casts. */
record CallParser(Tokens tokens, Parser values) {

    private static final Set<String> WINDOW_WORDS = Set.of("partition", "order", "rows", "range", "groups");

    // Outside a query, "from" and "all" may be field names. These words show that they are, by coming before or after
    // an operand.
    private static final Set<String> BEFORE_OPERANDS =
            Set.of("and", "or", "not", "case", "when", "then", "else", "like", "ilike", "between", "distinct");
    private static final Set<String> AFTER_OPERANDS =
            Set.of("and", "or", "not", "is", "in", "between", "like", "ilike", "at", "from", "for", "order");

    /** Parses the rest of a call, after its opening bracket. */
    Syntax call(String name, int start) {
        if (name.equals("cast") || name.equals("try_cast")) {
            Syntax operand = values.expression();
            tokens.expect("as");
            Type type = type();
            tokens.expect(")");
            return new Syntax.Conversion(operand, type, name.equals("try_cast"), tokens.span(start, List.of(operand)));
        } else if (name.equals("trim") && hasFrom()) {
            return trim(start);
        }
        boolean distinct = tokens.take("distinct");
        if (!distinct && tokens.peek(1).isName() && !tokens.peek(1).isAmong(AFTER_OPERANDS)) {
            tokens.take("all");
        }
        List<Syntax> arguments = arguments(name);
        boolean ignoresNulls = ignoresNulls();
        List<Syntax.SortKey> orderBy = orderBy();
        ignoresNulls |= ignoresNulls();
        tokens.expect(")");
        if (orderBy.isEmpty() && tokens.take("within", "group")) {
            orderBy = tokens.bracketed(this::orderBy);
        }
        Syntax filter = null;
        if (tokens.take("filter", "(")) {
            tokens.expect("where");
            filter = values.expression();
            tokens.expect(")");
        }
        ignoresNulls |= ignoresNulls();
        Syntax.Clauses clauses = new Syntax.Clauses(distinct, filter, orderBy, ignoresNulls, over());
        return new Syntax.Call(
                name.equals("extract") ? "date_part" : name, arguments, clauses, tokens.span(start, arguments));
    }

    private boolean ignoresNulls() {
        return !tokens.take("respect", "nulls") && tokens.take("ignore", "nulls");
    }

    private List<Syntax> arguments(String function) {
        if (tokens.peek().is(")") || (function.equals("count") && tokens.take("*"))) {
            return List.of();
        } else if (function.equals("extract")) {
            Syntax part = tokens.peek().kind() == Token.Kind.TEXT
                    ? values.primary()
                    : values.literal(Text.of(tokens.name().text()));
            tokens.expect("from");
            return List.of(part, values.expression());
        } else if (function.equals("position")) {
            return tokens.separated("in", values::operand);
        }
        List<Syntax> arguments = values.expressions();
        if (function.equals("substring") && arguments.size() == 1) {
            arguments.add(tokens.take("from") ? values.expression() : values.literal(1L));
            if (tokens.take("for")) {
                arguments.add(values.expression());
            }
        }
        return arguments;
    }

    /** Whether the word {@code from} stands among the arguments, outside inner brackets and not as a field's name. */
    private boolean hasFrom() {
        for (int ahead = 0; !tokens.peek(ahead).is(")") && tokens.peek(ahead).kind() != Token.Kind.END; ahead++) {
            if (tokens.peek(ahead).is("(")) {
                ahead = tokens.closerOf(ahead);
            } else if (ahead > 0
                    && tokens.peek(ahead).is("from")
                    && (tokens.peek(ahead - 1).kind() != Token.Kind.SYMBOL
                            || tokens.peek(ahead - 1).is(")"))
                    && !tokens.peek(ahead - 1).isAmong(BEFORE_OPERANDS)) {
                return true;
            }
        }
        return false;
    }

    /** {@code trim(leading 'x' from text)}. */
    private Syntax trim(int start) {
        String side = tokens.takeAny(List.of("both", "leading", "trailing"));
        List<Syntax> arguments = new ArrayList<>(tokens.peek().is("from") ? List.of() : List.of(values.expression()));
        tokens.expect("from");
        arguments.add(0, values.expression());
        tokens.expect(")");
        String name = side == null || side.equals("both") ? "trim" : side.equals("leading") ? "ltrim" : "rtrim";
        return new Syntax.Call(name, arguments, tokens.span(start, arguments));
    }

    /** The entries of an {@code order by}, if one comes next. */
    List<Syntax.SortKey> orderBy() {
        return tokens.take("order", "by") ? tokens.separated(",", () -> sortKey(values.expression())) : List.of();
    }

    private Syntax.SortKey sortKey(Syntax value) {
        boolean descending = !tokens.take("asc") && tokens.take("desc");
        return new Syntax.SortKey(value, descending, !tokens.take("nulls", "last") && tokens.take("nulls", "first"));
    }

    private @Nullable WindowSyntax over() {
        if (!tokens.take("over")) {
            return null;
        } else if (tokens.peek().is("(")) {
            return window();
        }
        Token name = tokens.name();
        return new WindowSyntax(
                name.text().toLowerCase(Locale.ROOT), List.of(), List.of(), null, tokens.span(name.start(), List.of()));
    }

    /** A window in brackets. */
    WindowSyntax window() {
        int start = tokens.peek().start();
        tokens.expect("(");
        String base = tokens.peek().isName() && !tokens.peek().isAmong(WINDOW_WORDS)
                ? tokens.advance().text().toLowerCase(Locale.ROOT)
                : "";
        List<Syntax> partitionBy = tokens.take("partition", "by") ? values.expressions() : List.of();
        List<Syntax.SortKey> orderBy = orderBy();
        String unit = tokens.takeAny(List.of("rows", "range", "groups"));
        WindowSyntax.Frame frame =
                unit == null ? null : frame(WindowSyntax.Unit.valueOf(unit.toUpperCase(Locale.ROOT)));
        tokens.expect(")");
        return new WindowSyntax(base, partitionBy, orderBy, frame, tokens.span(start, List.of()));
    }

    private WindowSyntax.Frame frame(WindowSyntax.Unit unit) {
        int from = tokens.peek().start();
        boolean hasTwo = tokens.take("between");
        WindowSyntax.Bound start = bound();
        WindowSyntax.Bound end = new WindowSyntax.Bound(WindowSyntax.Side.CURRENT_ROW, null);
        if (hasTwo) {
            tokens.expect("and");
            end = bound();
        }
        if (start.side().compareTo(end.side()) > 0
                || start.side() == WindowSyntax.Side.UNBOUNDED_FOLLOWING
                || end.side() == WindowSyntax.Side.UNBOUNDED_PRECEDING) {
            throw new SyntaxException(
                    "this frame would end before it starts.",
                    from,
                    tokens.last().end());
        } else if (!tokens.take("exclude", "no", "others")) {
            tokens.refuse(
                    "exclude", "Use one frame for the rows before the current one, and another for those after it.");
        }
        return new WindowSyntax.Frame(unit, start, end);
    }

    private WindowSyntax.Bound bound() {
        if (tokens.take("current", "row")) {
            return new WindowSyntax.Bound(WindowSyntax.Side.CURRENT_ROW, null);
        }
        Syntax offset = tokens.take("unbounded") ? null : values.operand();
        String side = tokens.takeAny(List.of("preceding", "following"));
        if (side == null) {
            throw tokens.unexpected("\"preceding\" or \"following\"");
        }
        return new WindowSyntax.Bound(
                WindowSyntax.Side.valueOf((offset == null ? "UNBOUNDED_" : "") + side.toUpperCase(Locale.ROOT)),
                offset);
    }

    Type type() {
        Token first = tokens.name();
        if (first.is("timestamp") && tokens.take("with", "time", "zone")) {
            return Type.TIMESTAMPTZ;
        } else if (first.is("timestamp") && tokens.take("without", "time", "zone")) {
            return Type.TIMESTAMP;
        } else if (first.is("double") || first.is("character")) {
            tokens.take(first.is("double") ? "precision" : "varying");
        }
        if (first.is("array")
                || first.is("map")
                || first.is("record")
                || tokens.peek().is("(")) {
            int open = 0;
            do {
                Token token = tokens.advance();
                open += token.is("<") || token.is("(") ? 1 : token.is(">") || token.is(")") ? -1 : 0;
            } while (open > 0 && tokens.peek().kind() != Token.Kind.END);
        }
        try {
            Type type = Type.parse(tokens.since(first.start()).replaceAll("(?i)^(double|character)\\s+", "$1 "));
            return tokens.take("[", "]") ? Type.array(type) : type;
        } catch (UserException e) {
            throw new SyntaxException(e.reason(), first.start(), tokens.last().end());
        }
    }
}
