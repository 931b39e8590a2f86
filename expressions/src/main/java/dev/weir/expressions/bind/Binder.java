package dev.weir.expressions.bind;

import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Collation;
import dev.weir.expressions.eval.Comparison;
import dev.weir.expressions.eval.Folding;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Need;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Nodes;
import dev.weir.expressions.function.DataFunction;
import dev.weir.expressions.function.FunctionCall;
import dev.weir.expressions.syntax.Parser;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.values.convert.TextWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/**
 * Binds one expression: resolves its names, checks its types and builds its nodes. It reports each problem and continues, so the result is
 * usable only if no problem was reported.
 */
public final class Binder {

    private final Expression expression;
    private final Scope scope;
    private final StageContext context;
    private final TypeRules rules;

    /** The conditions under which the subexpression that is being bound is evaluated, from the outermost inwards. */
    private final Deque<Supplier<Node>> guards = new ArrayDeque<>();

    public Binder(Expression expression, Scope scope, StageContext context) {
        this.expression = expression;
        this.scope = scope;
        this.context = context;
        this.rules = new TypeRules(context);
    }

    public static Typed bind(Expression expression, Scope scope, StageContext context, Need need) {
        try {
            return new Binder(expression, scope, context).bind(Parser.parse(expression.text()), need);
        } catch (SyntaxException e) {
            context.error(e.locateIn(expression), "cannot read an expression: " + e.getMessage());
            return Typed.NULL;
        }
    }

    public Typed bind(Syntax syntax, Need need) {
        return rules.require(bind(syntax), need, locate(syntax));
    }

    /** The value of an expression, if it is the same for every record and is not null. */
    public Optional<Object> constant(Syntax syntax) {
        return new Typed(Folding.fold(bind(syntax).node())).known();
    }

    public Location locate(Syntax syntax) {
        return syntax.span().locateIn(expression);
    }

    /** A part of the expression as the user wrote it. */
    public String written(Syntax syntax) {
        return expression.text().substring(syntax.span().start(), syntax.span().end());
    }

    Typed bind(Syntax syntax) {
        if (syntax instanceof Syntax.Literal literal) {
            return Typed.constant(
                    literal.value() instanceof Text text ? withParameters(text, syntax) : literal.value());
        } else if (syntax instanceof Syntax.Parameter parameter) {
            return Typed.constant(
                    context.parameter(parameter.name(), locate(syntax)).orElse(null));
        } else if (syntax instanceof Syntax.Reference reference) {
            String word = reference.path().root().toLowerCase(Locale.ROOT);
            return reference.path().isTopLevel()
                            && (word.equals("current_date") || word.equals("current_timestamp"))
                            && !scope.has(reference.path().root())
                    ? call(new Syntax.Call(word, List.of(), syntax.span()))
                    : scope.reference(reference.path(), locate(syntax));
        } else if (syntax instanceof Syntax.Subquery subquery) {
            return scope.subquery(
                    subquery, () -> guards.stream().map(Supplier::get).toList());
        } else if (syntax instanceof Syntax.Conversion conversion) {
            return rules.cast(bind(conversion.operand()), conversion.type(), conversion.lenient(), locate(syntax));
        }
        Syntax.Call call = (Syntax.Call) syntax;
        return scope.aggregate(call, expression).orElseGet(() -> call(call));
    }

    /**
     * Substitutes the parameters in a string literal. This happens after parsing, so a parameter's value cannot change the expression's
     * structure.
     */
    private Text withParameters(Text text, Syntax syntax) {
        return Text.of(Expression.REFERENCE
                .matcher(text.toString())
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1).isEmpty()
                                ? context.parameter(match.group(2), locate(syntax))
                                        .map(TextWriter::toText)
                                        .orElse(Text.EMPTY)
                                        .toString()
                                : match.group().substring(1))));
    }

    private Typed call(Syntax.Call call) {
        Optional<String> advice = Spellings.advice(call)
                .filter(found -> context.function(call.name()).isEmpty());
        if (advice.isPresent()) {
            return problem(call, "calls \"" + call.name() + "\", which Weir lacks in this form. " + advice.get());
        } else if (!call.clauses().equals(Syntax.Clauses.NONE)) {
            return problem(
                    call, "has distinct, filter, order by or over on " + call.name() + ", which is not an aggregate.");
        }
        Optional<Syntax> meant = Spellings.translate(call).or(() -> RowComparisons.spellOut(call));
        if (meant.isPresent()) {
            return bind(meant.get());
        }
        List<Syntax> operands = call.arguments();
        return switch (call.name()) {
            case "and", "or" -> junction(call.name().equals("or"), operands);
            case "not" ->
                condition(new Logic.Not(bind(operands.get(0), Need.BOOLEAN).node()));
            case "is null" -> condition(new Logic.IsNull(bind(operands.get(0)).node()));
            case "=", "==", "<>", "!=", "<", "<=", ">", ">=", "is distinct from", "between", "in" -> comparison(call);
            case "+", "-", "*", "/", "%" -> new ArithmeticBinder(this, rules, context.zone()).bind(call);
            case "case" -> caseForm(call);
            case "coalesce", "greatest", "least", "nullif" -> choice(call);
            case "interval" -> problem(call, "has an interval that is not added to, or taken from, a date or a time.");
            case "row" ->
                problem(call, "has several values in brackets, which can only be compared with as many others.");
            case "array" -> array(call);
            default -> new FunctionBinder(this, context).bind(call);
        };
    }

    Typed problem(Syntax syntax, String message) {
        context.error(locate(syntax), message);
        return Typed.NULL;
    }

    Typed typeProblem(Syntax syntax, String message) {
        context.typeError(locate(syntax), message);
        return Typed.NULL;
    }

    private static Typed condition(Node node) {
        return new Typed(node, Type.BOOLEAN);
    }

    private Typed guarded(Supplier<Node> guard, Supplier<Typed> part) {
        guards.addLast(guard);
        Typed bound = part.get();
        guards.removeLast();
        return bound;
    }

    /**
     * Binds operands that are evaluated from left to right until one decides the result.
     *
     * @param unsettled maps an operand to the condition that it has not decided the result
     */
    private List<Typed> inTurn(List<Syntax> operands, Need need, UnaryOperator<Node> unsettled) {
        List<Typed> bound = new ArrayList<>();
        for (Syntax operand : operands) {
            bound.add(
                    bound.isEmpty()
                            ? bind(operand, need)
                            : guarded(
                                    () -> Nodes.and(nodesOf(bound).stream()
                                            .map(unsettled)
                                            .toList()),
                                    () -> bind(operand, need)));
        }
        return bound;
    }

    private static List<Node> nodesOf(List<Typed> values) {
        return values.stream().map(Typed::node).toList();
    }

    private static UnaryOperator<Node> isNot(boolean value) {
        return node -> new Comparison.Distinct(node, new Node.Constant(value), Collation.PLAIN);
    }

    private Typed junction(boolean decisive, List<Syntax> operands) {
        return condition(new Logic.Junction(decisive, nodesOf(inTurn(operands, Need.BOOLEAN, isNot(decisive)))));
    }

    private List<Typed> bindAll(List<Syntax> operands) {
        return operands.stream().map(this::bind).toList();
    }

    /** Binds a comparison. Weir has no interval type, so {@code a - b < interval} is bound as {@code a < b + interval}. */
    private Typed comparison(Syntax.Call call) {
        if (call.arguments().size() == 2
                && call.arguments().get(0) instanceof Syntax.Call difference
                && difference.name().equals("-")
                && difference.arguments().size() == 2
                && call.arguments().get(1) instanceof Syntax.Call interval
                && interval.name().equals("interval")) {
            Syntax later = new Syntax.Call("+", List.of(difference.arguments().get(1), interval), call.span());
            return comparison(
                    new Syntax.Call(call.name(), List.of(difference.arguments().get(0), later), call.span()));
        }
        boolean withNull = call.arguments().stream()
                .anyMatch(operand -> operand instanceof Syntax.Literal literal && literal.value() == null);
        if (withNull && List.of("=", "==", "<>", "!=").contains(call.name())) {
            context.warning(
                    locate(call), "compares with null, which is never true. Write \"is null\" or \"is not null\".");
        }
        return compare(call.name(), bindAll(call.arguments()), call);
    }

    /** Binds a comparison of operands that are bound already. Its problems are reported at the given part of the expression. */
    public Typed compare(String operator, List<Typed> operands, Syntax call) {
        boolean equality = !List.of("<", "<=", ">", ">=", "between").contains(operator);
        Collation collation = rules.collation(operands, equality, written(call), locate(call));
        List<Node> nodes = rules.comparable(operands, locate(call));
        return condition(
                switch (operator) {
                    case "is distinct from" -> new Comparison.Distinct(nodes.get(0), nodes.get(1), collation);
                    case "between" -> new Comparison.Between(nodes.get(0), nodes.get(1), nodes.get(2), collation);
                    case "in" ->
                        new Comparison.In(nodes.get(0), List.copyOf(nodes.subList(1, nodes.size())), collation);
                    default -> Comparison.of(operator, nodes.get(0), nodes.get(1), collation);
                });
    }

    private Typed caseForm(Syntax.Call call) {
        List<Syntax> parts = call.arguments();
        int first = parts.size() % 2 == 0 ? 1 : 0;
        List<Syntax> tests = new ArrayList<>(parts.subList(0, first));
        List<Syntax> outcomes = new ArrayList<>();
        for (int i = first; i < parts.size() - 1; i += 2) {
            tests.add(parts.get(i));
            outcomes.add(parts.get(i + 1));
        }
        outcomes.add(parts.get(parts.size() - 1));
        List<Node> tested = first == 0
                ? nodesOf(inTurn(tests, Need.BOOLEAN, isNot(true)))
                : rules.comparable(bindAll(tests), locate(call));
        Function<List<Node>, Node> choosing = values -> new Logic.Case(
                first == 0 ? null : tested.get(0),
                List.copyOf(tested.subList(first, tested.size())),
                List.copyOf(values.subList(0, values.size() - 1)),
                values.get(values.size() - 1));
        List<Typed> given = new ArrayList<>();
        for (Syntax outcome : outcomes) {
            Supplier<Node> isChosen = () -> choosing.apply(IntStream.range(0, outcomes.size())
                    .<Node>mapToObj(i -> new Node.Constant(i == given.size()))
                    .toList());
            given.add(guarded(isChosen, () -> bind(outcome)));
        }
        List<Typed> results = rules.unify(given, "mix", locate(call));
        return Typed.oneOf(choosing.apply(nodesOf(results)), results.get(0).type(), given);
    }

    private Typed array(Syntax.Call call) {
        List<Typed> elements = rules.unify(bindAll(call.arguments()), "mix", locate(call));
        Type type = Type.array(elements.isEmpty() ? Type.NULL : elements.get(0).type());
        return new Typed(new Call(
                new FunctionCall(DataFunction.JSON_BUILD_ARRAY, type, context.zone()),
                elements.stream().map(Typed::node).toList()));
    }

    private Typed choice(Syntax.Call call) {
        if (call.arguments().isEmpty()
                || (call.name().equals("nullif") && call.arguments().size() != 2)) {
            return problem(call, "calls " + call.name() + " with the wrong number of arguments.");
        }
        List<Typed> given = call.name().equals("coalesce")
                ? inTurn(call.arguments(), Need.ANY, Logic.IsNull::new)
                : bindAll(call.arguments());
        Collation collation = call.name().equals("greatest") || call.name().equals("least")
                ? rules.collation(given, false, written(call), locate(call))
                : Collation.PLAIN;
        List<Typed> operands = rules.unify(given, "mix", locate(call));
        List<Node> nodes = operands.stream().map(Typed::node).toList();
        Node node = switch (call.name()) {
            case "coalesce" -> new Logic.Coalesce(nodes, false);
            case "nullif" -> new Logic.NullIf(nodes.get(0), nodes.get(1));
            default -> new Logic.Extremum(call.name().equals("greatest") ? 1 : -1, nodes, collation);
        };
        return Typed.oneOf(node, operands.get(0).type(), given);
    }
}
