package dev.weir.expressions.text;

import static java.util.Objects.requireNonNull;

import dev.weir.api.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * A fast path for a regular expression in Ruby's syntax, as {@code grok} uses. It decides most lines, and leaves the others to a full
 * engine. Only named groups capture, and they are numbered in their order. An instance serves one thread.
 */
public final class RubyShortcut {
    private final @Nullable Backtracker backtracker;

    /** The result of a search. {@code UNDECIDED} means that the caller must use the full engine. */
    public enum Outcome {
        MATCH,
        NO_MATCH,
        UNDECIDED
    }

    /** @param source a pattern that the full engine has accepted, with so many groups */
    public RubyShortcut(String source, int groupCount) {
        backtracker = SimplePatterns.parseRuby(source)
                .flatMap(PatternInstruction::compile)
                .map(first -> new Backtracker(first, groupCount))
                .orElse(null);
    }

    public Outcome search(Text line) {
        if (backtracker == null || !isPlain(line)) {
            return Outcome.UNDECIDED;
        }
        try {
            return backtracker.reset(line).find() ? Outcome.MATCH : Outcome.NO_MATCH;
        } catch (Backtracker.OverBudget e) {
            return Outcome.UNDECIDED;
        }
    }

    /** What a group held in the last match, or null if it took no part in it. */
    public @Nullable Text group(int number) {
        return requireNonNull(backtracker).group(number);
    }

    /** Returns whether the line is ASCII with no control character other than the tab. */
    private static boolean isPlain(Text line) {
        byte[] bytes = line.bytes();
        for (int at = line.offset(); at < line.offset() + line.length(); at++) {
            if (bytes[at] < ' ' && bytes[at] != '\t') {
                return false;
            }
        }
        return true;
    }
}
