package dev.weir.expressions.function;

import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.text.LikePattern;
import dev.weir.expressions.text.Matches;
import dev.weir.expressions.text.Regexp;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code like} and regular expressions. Both take time in proportion to the text, so no pattern can hang a task. */
public enum PatternFunction implements ScalarFunction {
    LIKE(
            "text, text, text?",
            Type.BOOLEAN,
            "The operator `like`: `%` is any run of characters, `_` any one, and `\\` escapes."),
    ILIKE("text, text, text?", Type.BOOLEAN, "The operator `ilike`: as `like`, in any letter case."),
    REGEXP_LIKE(
            "text, text, text?",
            Type.BOOLEAN,
            "Whether the pattern occurs; the flag `i` ignores case. Also `~`, `~*`, `!~` and `!~*`."),
    REGEXP_REPLACE(
            "text, text, text, text?",
            Type.STRING,
            "With the first match replaced, or all with the flag `g`. `\\1` is a group and `\\&` the match. `$1` is refused, and `\\$` is a dollar sign."),
    REGEXP_SUBSTR("text, text", Type.STRING, "The first match, or null."),
    REGEXP_EXTRACT(
            "text, text, integer?", Type.STRING, "A group of the first match (0, the default, is all of it), or null."),
    REGEXP_MATCH("text, text, text?", Type.array(Type.STRING), "The groups of the first match, or null."),
    REGEXP_COUNT("text, text", Type.INT, "The number of matches."),
    REGEXP_SPLIT_TO_ARRAY("text, text", Type.array(Type.STRING), "The parts between matches.");

    private static final Text BACKSLASH = Text.of("\\");

    private final Signature signature;

    PatternFunction(String parameters, Type result, String doc) {
        signature = new Signature(parameters, result, doc);
    }

    @Override
    public Signature signature() {
        return signature;
    }

    @Override
    public void check(int position, Object constant) {
        if (position == 1 && this != LIKE && this != ILIKE) {
            compileRegexp(constant.toString(), "");
        } else if (position == 2 && this == REGEXP_REPLACE) {
            ForeignRegexps.checkReplacement(constant.toString(), Integer.MAX_VALUE);
        }
    }

    /**
     * A constant regular expression was checked during planning, and a {@code like} pattern can fail only if it ends in its escape
     * character.
     */
    @Override
    public boolean canFail(List<Node> operands) {
        if (operands.size() > 2 || !(operands.get(1) instanceof Node.Constant pattern)) {
            return true;
        }
        return (this == LIKE || this == ILIKE) ? String.valueOf(pattern.value()).endsWith("\\") : this != REGEXP_LIKE;
    }

    @Override
    public @Nullable Object apply(Arguments given) {
        if (this == LIKE || this == ILIKE) {
            Text escape = given.text(2, BACKSLASH);
            return given.cached(
                            given.text(1),
                            escape,
                            LikePattern.class,
                            like -> new LikePattern(like.toString(), escape.toString(), this == ILIKE))
                    .matches(given.text(0));
        }
        Text flags = this == REGEXP_EXTRACT ? Text.EMPTY : given.text(this == REGEXP_REPLACE ? 3 : 2, Text.EMPTY);
        Regexp regexp = given.cached(
                given.text(1), flags, Regexp.class, pattern -> compileRegexp(pattern.toString(), flags.toString()));
        return this == REGEXP_SPLIT_TO_ARRAY
                ? regexp.split(given.text(0))
                : regexp.<@Nullable Object>search(given.text(0), matches -> read(matches, regexp.groupCount(), given));
    }

    private @Nullable Object read(Matches matches, int groups, Arguments given) {
        return switch (this) {
            case REGEXP_LIKE -> matches.find();
            case REGEXP_REPLACE ->
                replace(
                        given.string(0),
                        matches,
                        groups,
                        given.string(2),
                        given.string(3, "").contains("g"));
            case REGEXP_SUBSTR, REGEXP_EXTRACT -> matches.find() ? group(matches, groups, given.small(2, 0)) : null;
            case REGEXP_MATCH ->
                matches.find()
                        ? IntStream.rangeClosed(Math.min(1, groups), groups)
                                .mapToObj(matches::group)
                                .toList()
                        : null;
            case REGEXP_COUNT -> {
                long count = 0;
                while (matches.find()) {
                    count++;
                }
                yield count;
            }
            default -> throw new AssertionError(this);
        };
    }

    private static Regexp compileRegexp(String pattern, String flags) {
        ForeignRegexps.checkPattern(pattern);
        if (!flags.matches("[gi]*")) {
            throw new IllegalArgumentException("the flags are g and i");
        }
        return new Regexp(pattern, flags.contains("i"));
    }

    private static @Nullable Text group(Matches matches, int groups, int number) {
        if (number < 0 || number > groups) {
            throw new IllegalArgumentException("the pattern has no group " + number);
        }
        return matches.group(number);
    }

    private static Text replace(String text, Matches matches, int groups, String replacement, boolean all) {
        ForeignRegexps.checkReplacement(replacement, groups);
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (boolean first = true; (first || all) && matches.find(); first = false) {
            result.append(text, copied, matches.start());
            for (int i = 0; i < replacement.length(); i++) {
                char next =
                        i + 1 < replacement.length() && replacement.charAt(i) == '\\' ? replacement.charAt(i + 1) : ' ';
                if (next == '&' || (next >= '0' && next <= '9')) {
                    result.append(Objects.toString(group(matches, groups, next == '&' ? 0 : next - '0'), ""));
                    i++;
                } else if (next == '\\' || next == '$') {
                    result.append(next);
                    i++;
                } else {
                    result.append(replacement.charAt(i));
                }
                TextFunction.allow(result.length());
            }
            copied = matches.end();
        }
        return Text.of(result.append(text, copied, text.length()).toString());
    }
}
