package dev.weir.transforms.group;

import dev.weir.api.plugin.Expression;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.syntax.ColumnNames;
import dev.weir.expressions.syntax.Parser;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds examples of the records that break an {@code assert} rule, if the rule has a form that identifies them. Each example is computed as
 * one more aggregate, so no second pass is needed.
 */
final class ViolatingRecords {
    private static final int MOST_FIELDS = 20;
    private static final Map<String, String> MIRRORED =
            Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=", "==", "==");

    private final Expression rule;
    private final Schema input;

    /** The conditions that a record meets if it breaks some part of the rule. */
    private final List<String> conditions = new ArrayList<>();

    /** The expressions whose values must all differ. */
    private final List<String> unique = new ArrayList<>();

    private boolean hasOtherParts;

    /** @param label the words that come before the value in a message */
    record Example(String label, Expression value) {}

    ViolatingRecords(Expression rule, Schema input) {
        this.rule = rule;
        this.input = input;
        try {
            for (Syntax part : Parser.parse(rule.text()).conjuncts()) {
                hasOtherParts |= !(part instanceof Syntax.Call call && recognise(call));
            }
        } catch (SyntaxException e) {
            // The syntax error is reported later, when the rule is bound.
            hasOtherParts = true;
        }
    }

    /** Whether the rule has a form that, if true of the whole input, is also true of any subset of it. */
    boolean isRuleForEachRecord() {
        return !hasOtherParts;
    }

    private boolean recognise(Syntax.Call call) {
        if (call.name().equals("bool_and") && isPlain(call)) {
            return conditions.add("not (" + argument(call) + ")");
        }
        String mirrored = MIRRORED.get(call.name());
        return mirrored != null
                && call.arguments().size() == 2
                && (recognise(
                                call.arguments().get(0),
                                call.name(),
                                call.arguments().get(1))
                        || recognise(
                                call.arguments().get(1),
                                mirrored,
                                call.arguments().get(0)));
    }

    private boolean recognise(Syntax left, String operator, Syntax right) {
        if (!(left instanceof Syntax.Call total)) {
            return false;
        }
        boolean isEqual = operator.startsWith("=");
        boolean isZero = isEqual && text(right).equals("0");
        boolean isAll = isEqual && isCountOfAll(right);
        if (isZero
                && total.name().equals("count")
                && total.clauses().filter() != null
                && text(total).matches("(?is)count\\s*\\(\\s*\\*.*")) {
            return conditions.add(text(total.clauses().filter()));
        } else if (isAll
                && total.name().equals("count")
                && total.clauses().distinct()
                && total.clauses().filter() == null
                && total.arguments().size() == 1) {
            return unique.add(argument(total)) && conditions.add("(" + argument(total) + ") is null");
        } else if (!isPlain(total)) {
            return false;
        }
        String value = "(" + argument(total) + ")";
        boolean isBound = !isEqual
                && !right.anyMatch(part -> part instanceof Syntax.Reference
                        || (part instanceof Syntax.Call call && call.name().matches("count|previous")));
        return switch (total.name()) {
            case "count_if" ->
                (isZero || isAll) && conditions.add(isZero ? value : "not coalesce(" + value + ", false)");
            case "count" -> isAll && !isCountOfAll(total) && conditions.add(value + " is null");
            case "min", "max" ->
                isBound
                        && operator.startsWith(total.name().equals("min") ? ">" : "<")
                        && conditions.add("not (" + value + " " + operator + " (" + text(right) + "))");
            default -> false;
        };
    }

    private static boolean isPlain(Syntax.Call call) {
        return call.arguments().size() == 1 && call.clauses().equals(Syntax.Clauses.NONE);
    }

    private boolean isCountOfAll(Syntax syntax) {
        return text(syntax).matches("(?i)count\\s*\\(\\s*\\*\\s*\\)");
    }

    private String argument(Syntax.Call call) {
        return text(call.arguments().get(0));
    }

    private String text(Syntax syntax) {
        return Parser.textOf(syntax, rule.text());
    }

    List<Example> examples() {
        List<Example> examples = new ArrayList<>();
        unique.forEach(value -> examples.add(
                new Example("The commonest " + value + " is", expression("to_json(mode(" + value + "))"))));
        if (!conditions.isEmpty() && input.size() > 0) {
            String record = "case when (" + String.join(") or (", conditions) + ") then to_json(json_build_object("
                    + input.names().stream()
                            .limit(MOST_FIELDS)
                            .filter(name -> !name.isEmpty() && !name.contains("${"))
                            .map(name -> "'" + name.replace("'", "''") + "', " + ColumnNames.quoted(name))
                            .collect(Collectors.joining(", "))
                    + ")) end";
            Stream.of("min", "max")
                    .forEach(end -> examples.add(new Example("It is broken by", expression(end + "(" + record + ")"))));
        }
        return examples;
    }

    private Expression expression(String text) {
        return new Expression(text, rule.location());
    }
}
