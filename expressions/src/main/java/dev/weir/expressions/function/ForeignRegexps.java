package dev.weir.expressions.function;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses the spellings of Java, Hive and Python that RE2 would accept with another meaning. */
final class ForeignRegexps {
    /**
     * Matches a doubled backslash, as Hive's string literals need. In Weir that would match a literal backslash and the character after it.
     */
    private static final Pattern DOUBLED_BACKSLASH =
            Pattern.compile("(?<!\\\\)\\\\\\\\([dswDSW])(?!\\p{L})|^\\\\\\\\([.|])$");

    /** Java's intersection of two classes of characters, such as {@code [a-z&&[^b]]}. */
    private static final Pattern INTERSECTION = Pattern.compile("(?<!\\\\)\\[[^]\\[]*&&\\[");

    /** An escaped character, which is passed over, or a reference to a group as another language writes it. */
    private static final Pattern REFERENCE =
            Pattern.compile("\\\\g<(\\w+)>|\\\\.|\\$(?:([1-9&]|0(?![.,]?[0-9]))|\\{(\\w+)}|<(\\w+)>)");

    private ForeignRegexps() {}

    static void checkPattern(String pattern) {
        Matcher doubled = DOUBLED_BACKSLASH.matcher(pattern);
        if (doubled.find()) {
            String character = doubled.group().substring(2);
            throw new IllegalArgumentException("a backslash is not doubled in a text here, so write \\" + character
                    + " for " + doubled.group() + ". To match a backslash itself, write [\\\\]");
        } else if (INTERSECTION.matcher(pattern).find()) {
            throw new IllegalArgumentException(
                    "RE2 has no && in a class of characters. List the characters, as in [ac-z]");
        }
    }

    /** @param groups how many groups the pattern has. A dollar sign before a higher number is only text */
    static void checkReplacement(String replacement, int groups) {
        // This runs for each record, and most replacements have nothing to look at.
        if (replacement.indexOf('$') < 0 && !replacement.contains("\\g<")) {
            return;
        }
        for (Matcher found = REFERENCE.matcher(replacement); found.find(); ) {
            String group = found.group().replaceAll("^\\\\g<|[$<>{}]", "");
            boolean numbered = group.matches("[0-9]");
            if (group.startsWith("\\") || (numbered && Integer.parseInt(group) > groups)) {
                continue;
            }
            String own = group.matches("[0&]") ? "\\&" : numbered ? "\\" + group : "the group's number, as in \\1";
            throw new IllegalArgumentException("a replacement does not know " + found.group() + ". Write " + own
                    + (found.group().startsWith("$") ? ", or \\$ for a dollar sign" : ""));
        }
    }
}
