package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.io.Marked;
import dev.weir.api.io.SourceContext;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Name;
import dev.weir.api.value.Text;
import dev.weir.expressions.syntax.Parser;
import dev.weir.expressions.syntax.Syntax;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The values that an {@code assert} stage computed in its last successful run, which its rules read with {@code previous(...)}. They are
 * stored as JSON in the stage's {@code mark} file.
 */
final class PreviousValues {
    private static final String HEADING = "weir assert mark 1\n";

    private final Optional<String> path;
    private final SourceContext context;
    private final String before;

    /** Maps the text of each argument of {@code previous} to its stored value, written as a literal expression. */
    private final Map<?, ?> values;

    private final Map<String, Expression> wanted = new LinkedHashMap<>();

    /**
     * @param condition the rule with each call of {@code previous} replaced by the stored value
     * @param canBeChecked false if a value that the rule needs is not stored, as on the first run
     * @param shown the stored values that the rule uses, formatted for a message
     */
    record Rule(Expression condition, boolean canBeChecked, List<String> shown) {}

    PreviousValues(Optional<String> path, SourceContext context) throws IOException {
        this.path = path;
        this.context = context;
        this.before = path.isEmpty() ? "" : context.readMark(path.get());
        if (!before.isEmpty() && !before.startsWith(HEADING + "{")) {
            throw new UserException("cannot use " + path.orElseThrow()
                    + " as its mark: that file is not the mark of an assert. Give `mark` another path.");
        }
        this.values = before.isEmpty()
                ? Map.of()
                : (Map<?, ?>) requireNonNull(JsonValues.parse(Text.of(before.substring(HEADING.length()))));
    }

    Rule resolve(Expression rule) {
        List<Syntax.Call> calls = new ArrayList<>();
        try {
            collect(Parser.parse(rule.text()), calls);
        } catch (SyntaxException e) {
            // The syntax error is reported later, when the rule is bound.
            return new Rule(rule, true, List.of());
        }
        if (!calls.isEmpty() && path.isEmpty()) {
            context.error(
                    calls.get(0).span().locateIn(rule),
                    "needs a `mark`, the file in which it keeps the values for `previous`.");
        }
        calls.sort(Comparator.comparingInt(call -> -call.span().start()));
        StringBuilder text = new StringBuilder(rule.text());
        List<String> shown = new ArrayList<>();
        for (Syntax.Call call : calls) {
            String argument = Parser.textOf(call.arguments().get(0), rule.text());
            String key = argument.replaceAll("\\s+", " ");
            wanted.putIfAbsent(key, new Expression(argument, rule.location()));
            Object value = values.get(key);
            // Where there is no earlier value, the argument stands in for it, so that the rule's types are still
            // checked.
            text.replace(call.span().start(), call.span().end(), "(" + (value == null ? argument : value) + ")");
            if (value != null) {
                shown.add(
                        0,
                        "previous(" + argument + ") = "
                                + value.toString().replaceFirst("(?s)^cast\\('(.*)' as [^']*\\)$", "$1"));
            }
        }
        return new Rule(new Expression(text.toString(), rule.location()), shown.size() == calls.size(), shown);
    }

    private static void collect(Syntax syntax, List<Syntax.Call> calls) {
        if (syntax instanceof Syntax.Call call
                && call.name().equals("previous")
                && call.arguments().size() == 1) {
            calls.add(call);
        } else {
            syntax.parts().forEach(part -> collect(part, calls));
        }
    }

    /** Returns the text of an expression that evaluates to the given value, with the same type. */
    static String literal(Object value) {
        return "cast('" + TextWriter.toText(value).toString().replace("'", "''").replace("${", "$${") + "' as "
                + Values.typeOf(value) + ")";
    }

    /** Adds an output field for each value that the next run will need, and returns the fields' names by the text of the expression. */
    Map<String, String> addTo(Grouping grouping) {
        Map<String, String> fields = new LinkedHashMap<>();
        wanted.forEach((key, expression) -> {
            fields.put(key, "\2" + key);
            grouping.add(new Name("\2" + key, expression.location()), expression, null, Set.of());
        });
        return fields;
    }

    /** Returns a rule check that also stores this run's values in the mark file. */
    RuleCheck keeping(RuleCheck.Definition definition) {
        return new Keeping(definition, path.orElseThrow(), before);
    }

    private static final class Keeping extends RuleCheck implements Marked {
        private static final long serialVersionUID = 1;

        private final String path;
        private final transient String before;
        private transient String after = "";

        Keeping(Definition definition, String path, String before) {
            super(definition);
            this.path = path;
            this.before = before;
        }

        @Override
        public Optional<Revision> verify(List<Serializable> findings) {
            findingsIn(findings)
                    .forEach(
                            finding -> after = HEADING + JsonWriter.toText(JavaValues.fromJava(finding.kept())) + "\n");
            return super.verify(findings);
        }

        @Override
        public String markPath() {
            return path;
        }

        @Override
        public String markBefore() {
            return before;
        }

        @Override
        public String markAfter() {
            return after;
        }
    }
}
