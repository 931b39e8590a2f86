package dev.weir.expressions.syntax;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.event.FieldPath;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a SQL scalar expression, with PostgreSQL's precedence. */
public final class Parser {

    static final Set<String> RESERVED =
            Set.of("and", "or", "not", "is", "in", "between", "like", "ilike", "when", "then", "else", "distinct");
    private static final Set<String> TYPED_LITERALS = Set.of("date", "time", "timestamp", "timestamptz", "decimal");
    private static final Pattern INTERVAL_UNIT =
            Pattern.compile("(?i)(year|quarter|month|week|day|hour|minute|second|millisecond|microsecond)s?");
    private static final List<String> COMPARISONS = List.of("=", "==", "<>", "!=", "<", "<=", ">", ">=");
    private static final Map<String, String> OPPOSITES =
            Map.of("=", "<>", "==", "<>", "<>", "=", "!=", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");
    private static final List<List<String>> OPERATORS = List.of(
            List.of("||", "->", "->>", "~", "~*", "!~", "!~*"),
            List.of("+", "-"),
            List.of("*", "/", "//", "%", "div"),
            List.of("^"));

    private final Tokens tokens;
    private final CallParser calls;

    /** Null outside a query, where {@code select} and the like may be the names of fields. */
    private final @Nullable QueryParser queries;

    Parser(Tokens tokens, @Nullable QueryParser queries) {
        this.tokens = tokens;
        this.queries = queries;
        this.calls = new CallParser(tokens, this);
    }

    /** @throws SyntaxException if the text is not one expression */
    public static Syntax parse(String text) {
        Tokens tokens = new Tokens(text);
        Syntax syntax = new Parser(tokens, null).expression();
        if (tokens.peek().kind() != Token.Kind.END) {
            throw tokens.unexpected("an operator or the end");
        }
        return syntax;
    }

    /**
     * The text of one part of an expression. A span leaves out the brackets around the part's first and last operands, so this adds those
     * that it needs to stand alone.
     */
    public static String textOf(Syntax part, String whole) {
        String text = whole.substring(part.span().start(), part.span().end());
        int depth = 0;
        int lowest = 0;
        for (char next : text.replaceAll("'[^']*'|\"[^\"]*\"|`[^`]*`", "").toCharArray()) {
            depth += next == '(' ? 1 : next == ')' ? -1 : 0;
            lowest = Math.min(lowest, depth);
        }
        return "(".repeat(-lowest) + text + ")".repeat(depth - lowest);
    }

    CallParser calls() {
        return calls;
    }

    Syntax expression() {
        return tokens.nested(() -> chain("or", () -> chain("and", this::negation)));
    }

    List<Syntax> expressions() {
        return tokens.separated(",", this::expression);
    }

    /** An expression with no comparison at its top, which a word such as {@code in} or {@code and} may follow. */
    Syntax operand() {
        return tokens.nested(() -> binary(0));
    }

    private Syntax chain(String word, Supplier<Syntax> operand) {
        int start = tokens.peek().start();
        List<Syntax> operands = tokens.separated(word, operand);
        return operands.size() == 1 ? operands.get(0) : call(word, start, operands);
    }

    private Syntax negation() {
        int start = tokens.peek().start();
        return tokens.take("not") ? not(start, tokens.nested(this::negation)) : identity();
    }

    private Syntax identity() {
        int start = tokens.peek().start();
        Syntax left = comparison();
        while (tokens.take("is")) {
            boolean negated = tokens.take("not");
            if (tokens.take("distinct")) {
                tokens.expect("from");
                left = call("is distinct from", start, List.of(left, comparison()));
            } else if (tokens.peek().is("true") || tokens.peek().is("false")) {
                left = call("is distinct from", start, List.of(left, primary()));
                negated = !negated;
            } else {
                tokens.expect(tokens.peek().is("unknown") ? "unknown" : "null");
                left = call("is null", start, List.of(left));
            }
            left = negated ? not(start, left) : left;
        }
        return left;
    }

    private Syntax comparison() {
        int start = tokens.peek().start();
        Syntax left = membership();
        if (tokens.take("<=>")) {
            return not(start, call("is distinct from", start, List.of(left, membership())));
        }
        String operator = tokens.takeAny(COMPARISONS);
        if (operator == null) {
            return left;
        }
        String quantifier = isSubquery(1) ? tokens.takeAny(List.of("any", "some", "all")) : null;
        if (quantifier == null) {
            return call(operator, start, List.of(left, membership()));
        }
        return quantifier.equals("all")
                ? not(start, any(requireNonNull(OPPOSITES.get(operator)), left, start))
                : any(operator, left, start);
    }

    private boolean isSubquery(int ahead) {
        return queries != null && tokens.peek(ahead).is("(") && queries.startsAt(ahead + 1);
    }

    private Syntax any(String operator, Syntax left, int start) {
        return subquery(
                Syntax.Subquery.Use.ANY,
                operator,
                left instanceof Syntax.Call row && row.name().equals("row") ? row.arguments() : List.of(left),
                start);
    }

    private Syntax subquery(Syntax.Subquery.Use use, String operator, List<Syntax> operands, int start) {
        Query query = tokens.bracketed(requireNonNull(queries)::query);
        return new Syntax.Subquery(use, operator, operands, query, tokens.span(start, operands));
    }

    private Syntax membership() {
        int start = tokens.peek().start();
        List<Syntax> operands = new ArrayList<>(List.of(binary(0)));
        boolean negated = tokens.take("not");
        tokens.refuse("similar to", "Use like, or ~ with a regular expression.");
        String word = tokens.takeAny(List.of("in", "between", "like", "ilike", "rlike", "regexp"));
        if (word == null) {
            if (negated) {
                throw tokens.unexpected("\"in\", \"between\" or \"like\"");
            }
            return operands.get(0);
        } else if (word.equals("in") && isSubquery(0)) {
            Syntax test = any("=", operands.get(0), start);
            return negated ? not(start, test) : test;
        } else if (word.equals("in")) {
            operands.addAll(tokens.bracketed(this::expressions));
        } else if (word.equals("between")) {
            tokens.refuse("symmetric", "Use least and greatest for the two ends.");
            operands.add(binary(0));
            tokens.expect("and");
            operands.add(binary(0));
        } else {
            if (tokens.peek(1).is("(")) {
                List.of("any", "all")
                        .forEach(quantifier ->
                                tokens.refuse(quantifier, "Write each " + word + " as a condition of its own."));
            }
            operands.add(binary(0));
            if (tokens.take("escape")) {
                operands.add(primary());
            }
        }
        Syntax test = call(word, start, operands);
        return negated ? not(start, test) : test;
    }

    private Syntax binary(int level) {
        if (level == OPERATORS.size()) {
            return zoned();
        }
        int start = tokens.peek().start();
        Syntax left = binary(level + 1);
        for (String operator = tokens.takeAny(OPERATORS.get(level));
                operator != null;
                operator = tokens.takeAny(OPERATORS.get(level))) {
            left = call(operator, start, List.of(left, binary(level + 1)));
        }
        return left;
    }

    private Syntax zoned() {
        int start = tokens.peek().start();
        Syntax moment = signed();
        while (tokens.take("at", "time")) {
            tokens.expect("zone");
            moment = call("timezone", start, List.of(signed(), moment));
        }
        tokens.refuse("collate", "Text is compared by its code points. For an order that ignores case, use lower.");
        return moment;
    }

    private Syntax signed() {
        int start = tokens.peek().start();
        String sign = tokens.takeAny(OPERATORS.get(1));
        if (sign != null) {
            return call(sign, start, List.of(tokens.nested(this::signed)));
        }
        Syntax operand = primary();
        while (true) {
            if (tokens.take("::")) {
                Type type = calls.type();
                operand = new Syntax.Conversion(operand, type, false, tokens.span(start, List.of(operand)));
            } else if (tokens.take(".")) {
                operand = step(operand, start, literal(Text.of(tokens.identifier(tokens.name()))));
            } else if (tokens.take("[")) {
                Syntax index = expression();
                tokens.expect("]");
                operand = step(operand, start, index);
            } else {
                return operand;
            }
        }
    }

    private Syntax step(Syntax parent, int start, Syntax index) {
        Object value = index instanceof Syntax.Literal literal ? literal.value() : null;
        Object step = value instanceof Text
                ? value.toString()
                : value instanceof Long n && n <= Integer.MAX_VALUE ? (Object) n.intValue() : null;
        if (step != null && parent instanceof Syntax.Reference reference) {
            List<Object> steps = new ArrayList<>(reference.path().steps());
            steps.add(step);
            return new Syntax.Reference(
                    new FieldPath(reference.path().root(), steps), tokens.span(start, List.of(parent)));
        }
        return call("element_at", start, List.of(parent, index));
    }

    Syntax primary() {
        Token token = tokens.peek();
        if (isSubquery(0)) {
            return subquery(Syntax.Subquery.Use.VALUE, "", List.of(), token.start());
        } else if (token.is("(")) {
            List<Syntax> inner = tokens.bracketed(this::expressions);
            return inner.size() == 1 ? inner.get(0) : call("row", token.start(), inner);
        } else if (tokens.take("[") || (queries != null && tokens.take("array", "["))) {
            List<Syntax> elements = tokens.peek().is("]") ? List.of() : expressions();
            tokens.expect("]");
            return call("array", token.start(), elements);
        }
        boolean isClause = queries != null && token.isAmong(QueryParser.CLAUSES);
        if (token.kind() == Token.Kind.SYMBOL
                || token.kind() == Token.Kind.END
                || token.isAmong(RESERVED)
                || isClause) {
            throw tokens.unexpected("a value");
        }
        tokens.advance();
        return switch (token.kind()) {
            case NUMBER -> literal(number(token));
            case TEXT -> literal(Text.of(token.text()));
            case PARAMETER -> new Syntax.Parameter(token.text(), tokens.span(token.start(), List.of()));
            case WORD -> word(token.text().toLowerCase(Locale.ROOT), token);
            default -> reference(token);
        };
    }

    private Syntax word(String word, Token token) {
        boolean literalFollows =
                tokens.peek().kind() == Token.Kind.TEXT || tokens.peek().kind() == Token.Kind.PARAMETER;
        if (word.equals("null") || word.equals("true") || word.equals("false")) {
            return literal(word.equals("null") ? null : Boolean.valueOf(word));
        } else if (word.equals("case")) {
            return caseForm(token.start());
        } else if (literalFollows && TYPED_LITERALS.contains(word)) {
            Syntax operand = primary();
            return new Syntax.Conversion(
                    operand, Type.parse(word), false, tokens.span(token.start(), List.of(operand)));
        } else if (word.equals("interval")
                && (literalFollows
                        || tokens.peek().kind() == Token.Kind.NUMBER
                        || tokens.peek().is("("))) {
            return interval(token.start());
        } else if (word.equals("exists") && isSubquery(0)) {
            return subquery(Syntax.Subquery.Use.EXISTS, "", List.of(), token.start());
        } else if (tokens.take("(")) {
            return calls.call(word, token.start());
        }
        return reference(token);
    }

    /** Parses an interval into a call whose arguments are either one text that includes the units, or an amount and its unit. */
    private Syntax interval(int start) {
        Syntax amount = primary();
        if (tokens.peek().kind() != Token.Kind.WORD
                || !INTERVAL_UNIT.matcher(tokens.peek().text()).matches()) {
            return call("interval", start, List.of(amount));
        }
        Syntax unit = literal(Text.of(tokens.advance().text()));
        tokens.refuse("to", "Give each amount its unit, as in interval '1 day 2 hours'.");
        // The standard's precision, as in day (3), changes no value.
        if (tokens.peek().is("(") && tokens.peek(1).kind() == Token.Kind.NUMBER) {
            tokens.bracketed(tokens::advance);
        }
        return call("interval", start, List.of(amount, unit));
    }

    private Syntax reference(Token token) {
        return new Syntax.Reference(FieldPath.of(tokens.identifier(token)), tokens.span(token.start(), List.of()));
    }

    private static Object number(Token token) {
        try {
            Number number = token.text().length() > 100 ? null : Numbers.faithful(new BigDecimal(token.text()));
            if (number != null) {
                boolean whole = number instanceof BigDecimal decimal
                        && decimal.scale() == 0
                        && decimal.toBigInteger().bitLength() < Long.SIZE;
                return whole ? (Object) number.longValue() : number;
            }
        } catch (BadRecordException e) {
            throw new SyntaxException(e.reason() + ".", token.start(), token.end());
        }
        throw new SyntaxException("the number is too long.", token.start(), token.end());
    }

    /**
     * Parses {@code case} into a call whose arguments are the operand if there is one, each test and its result, and last the else result.
     */
    private Syntax caseForm(int start) {
        List<Syntax> parts = new ArrayList<>();
        if (!tokens.peek().is("when")) {
            parts.add(expression());
        }
        tokens.expect("when");
        do {
            parts.add(expression());
            tokens.expect("then");
            parts.add(expression());
        } while (tokens.take("when"));
        parts.add(tokens.take("else") ? expression() : literal(null));
        tokens.expect("end");
        return call("case", start, parts);
    }

    /** Returns a literal whose span is that of the last token taken. */
    Syntax literal(@Nullable Object value) {
        return new Syntax.Literal(value, tokens.span(tokens.last().start(), List.of()));
    }

    private Syntax not(int start, Syntax operand) {
        return call("not", start, List.of(operand));
    }

    private Syntax call(String name, int start, List<Syntax> arguments) {
        return new Syntax.Call(name, arguments, tokens.span(start, arguments));
    }
}
