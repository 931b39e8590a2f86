package dev.weir.connectors.jdbc;

import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.Location;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.value.Text;
import dev.weir.values.convert.TextWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A statement and the values of its question marks. */
record Sql(String text, List<Object> values) implements Serializable {
    /**
     * Matches the parts of a statement that matter for binding: a comment or quoted part in which no parameter may stand (group
     * {@code opaque}), a string literal (group {@code text}), a parameter reference, and a bare question mark.
     */
    private static final Pattern PART = Pattern.compile(
            "(?s)(?<opaque>--[^\\n]*+|/\\*.*?\\*/|\"[^\"]*+\"|(?<tag>\\$\\w*+\\$)(?!\\{).*?\\k<tag>|(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+')"
                    + "|(?<text>'(?:[^']++|'')*+')|" + Expression.PARAMETER + "|\\?");

    Sql(String text) {
        this(text, List.of());
    }

    /** A question mark with its value. */
    static Sql value(Object value) {
        return new Sql("?", List.of(value));
    }

    /** A statement whose question marks stand for these texts. */
    static Sql withTexts(String text, String... values) {
        return new Sql(text, Stream.of(values).<Object>map(Text::of).toList());
    }

    /** Joins pieces, each of which is an {@code Sql} or a string of code. */
    static Sql of(Object... pieces) {
        StringBuilder text = new StringBuilder();
        List<Object> values = new ArrayList<>();
        for (Object piece : pieces) {
            Sql sql = piece instanceof Sql given ? given : new Sql((String) piece);
            text.append(sql.text);
            values.addAll(sql.values);
        }
        return new Sql(text.toString(), values);
    }

    /**
     * Turns each parameter in a user's statement, and each string literal that contains one, into a bound value. No value is spliced into
     * the SQL.
     */
    static Sql bind(Expression written, Dialect dialect, StageContext context) {
        List<Object> values = new ArrayList<>();
        Matcher part = PART.matcher(written.text().strip().replaceFirst(";$", ""));
        StringBuilder text = new StringBuilder();
        while (part.find()) {
            Location place = written.at(part.start(), part.group().length());
            String replacement = part.group();
            if (part.group("name") != null) {
                Sql parameter = dialect.parameter(
                        context.parameter(part.group("name"), place).orElse(Text.EMPTY));
                values.addAll(parameter.values);
                replacement = parameter.text;
            } else if (part.group("text") != null
                    && Expression.REFERENCE.matcher(replacement).find()) {
                values.add(Text.of(Expression.REFERENCE
                        .matcher(replacement
                                .substring(1, replacement.length() - 1)
                                .replace("''", "'"))
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group(1).isEmpty()
                                        ? TextWriter.toText(context.parameter(found.group(2), place)
                                                        .orElse(Text.EMPTY))
                                                .toString()
                                        : found.group().substring(1)))));
                replacement = "?";
            } else if (replacement.equals("?") && dialect.escapedQuestionMark().isPresent()) {
                replacement = dialect.escapedQuestionMark().get();
            } else if (replacement.equals("?")
                    || (!replacement.matches("(?s)(--|/\\*).*")
                            && Expression.REFERENCE.matcher(replacement).find())) {
                context.error(
                        place, "can take a parameter only as a value, written ${name}, and not as a name or as code.");
            }
            part.appendReplacement(text, Matcher.quoteReplacement(replacement));
        }
        return new Sql(part.appendTail(text).toString(), values);
    }

    /** Whether the text has several statements: a semicolon outside strings and comments with more after it, except in a trigger's body. */
    static boolean holdsSeveral(String text) {
        return PART.matcher(text).replaceAll("").matches("(?is)(?!\\s*create\\s+(temp\\w*\\s+)?trigger).*;\\s*\\S.*");
    }
}
