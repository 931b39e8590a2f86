package dev.weir.expressions.bind;

import dev.weir.api.plugin.FunctionPlugin;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Arithmetic;
import dev.weir.expressions.eval.Call;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.function.DataFunction;
import dev.weir.expressions.function.FunctionCall;
import dev.weir.expressions.function.NumberFunction;
import dev.weir.expressions.function.PluginCall;
import dev.weir.expressions.function.ScalarFunction;
import dev.weir.expressions.function.TimeFunction;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.values.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Binds a call of a scalar function, or of an operator that stands for one. */
record FunctionBinder(Binder binder, StageContext context) {
    private static final Map<String, ScalarFunction> FUNCTIONS = Collections.unmodifiableMap(ScalarFunction.all());

    Typed bind(Syntax.Call call) {
        List<Syntax> arguments = new ArrayList<>(call.arguments());
        if (call.name().equals("position")) {
            Collections.reverse(arguments);
        } else if (call.name().startsWith("->")) {
            // Bind the whole chain as one call, so that a string found along the path is not parsed as JSON again.
            while (arguments.get(0) instanceof Syntax.Call inner && inner.name().equals("->")) {
                arguments.remove(0);
                arguments.addAll(0, inner.arguments());
            }
        } else if (call.name().endsWith("~*")) {
            arguments.add(new Syntax.Literal(Text.of("i"), call.span()));
        } else if (call.name().equals("array_length")
                && arguments.size() == 2
                && arguments.get(1) instanceof Syntax.Literal dimension
                && Objects.equals(dimension.value(), 1L)) {
            arguments.remove(1);
        }
        ScalarFunction function = FUNCTIONS.get(canonical(call.name()));
        Optional<FunctionPlugin> plugin = function == null ? context.function(call.name()) : Optional.empty();
        if (plugin.isPresent()) {
            return bind(plugin.get(), call);
        } else if (function == null) {
            List<String> names = new ArrayList<>(FUNCTIONS.keySet());
            names.addAll(AggregateNames.all());
            names.addAll(List.of("coalesce", "nullif", "greatest", "least", "cast", "try_cast", "extract"));
            return binder.problem(
                    call,
                    "calls \"" + call.name() + "\", which is no function."
                            + Suggestions.nearest(call.name(), names)
                                    .map(name -> " Did you mean \"" + name + "\"?")
                                    .orElse(" See `weir plugins functions`."));
        } else if (!function.signature().accepts(arguments.size())) {
            return binder.problem(
                    call,
                    "calls " + call.name() + " with " + arguments.size() + " arguments. It takes ("
                            + function.signature().parameters() + ").");
        }
        Typed result = bind(function, arguments);
        return call.name().startsWith("!") ? new Typed(new Logic.Not(result.node()), Type.BOOLEAN) : result;
    }

    private Typed bind(ScalarFunction function, List<Syntax> arguments) {
        List<Typed> operands = new ArrayList<>();
        for (Syntax argument : arguments) {
            int position = operands.size();
            Typed operand = binder.bind(argument, function.signature().need(position));
            try {
                operand.known().ifPresent(constant -> function.check(position, constant));
            } catch (IllegalArgumentException e) {
                return binder.problem(argument, "has a bad argument: " + e.getMessage() + ".");
            }
            operands.add(operand);
        }
        List<Node> nodes = new ArrayList<>(operands.stream().map(Typed::node).toList());
        if (function instanceof NumberFunction number && number.rounds()) {
            Optional<Object> places =
                    operands.size() == 1 ? Optional.of(0L) : operands.get(1).known();
            if (places.orElse(null) instanceof Long known) {
                nodes.set(0, Arithmetic.toBeRounded(nodes.get(0), known));
            }
        } else if (function instanceof DataFunction data && data.readsMetadata()) {
            nodes.add(new Node.Metadata());
        }
        Type type = function.type(operands.stream().map(Typed::type).toList());
        for (int i = 0; i < operands.size() && function instanceof TimeFunction time; i++) {
            int position = i;
            type = operands.get(i)
                    .known()
                    .flatMap(constant -> time.type(position, constant))
                    .orElse(type);
        }
        return new Typed(new Call(new FunctionCall(function, type, context.zone()), nodes));
    }

    private Typed bind(FunctionPlugin function, Syntax.Call call) {
        List<Type> parameters = function.parameters();
        if (parameters.size() != call.arguments().size()) {
            return binder.problem(
                    call,
                    "calls " + call.name() + " with " + call.arguments().size() + " arguments. It takes ("
                            + PluginCall.parametersOf(function) + ").");
        }
        List<Node> operands = new ArrayList<>();
        for (Syntax argument : call.arguments()) {
            Typed operand = binder.bind(argument);
            Type wanted = parameters.get(operands.size());
            if (operand.type().common(wanted).isEmpty()) {
                return binder.typeProblem(
                        argument,
                        "gives " + call.name() + " " + operand.describe() + " where it takes " + wanted
                                + ". Convert it with cast(... as TYPE).");
            }
            operands.add(operand.node());
        }
        return new Typed(new Call(new PluginCall(function, context.zone()), operands));
    }

    private static String canonical(String name) {
        return switch (name) {
            case "||" -> "textcat";
            case "^", "pow" -> "power";
            case "//" -> "div";
            case "~", "~*", "!~", "!~*" -> "regexp_like";
            case "->" -> "json_extract_path";
            case "->>" -> "json_extract_path_text";
            case "char_length", "character_length" -> "length";
            case "btrim" -> "trim";
            case "substr" -> "substring";
            case "position" -> "strpos";
            case "ceiling" -> "ceil";
            case "log10" -> "log";
            case "array_length", "json_array_length" -> "cardinality";
            default -> name;
        };
    }
}
