package dev.weir.expressions.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.api.value.Text;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in RE2's syntax. RE2/J takes time in proportion to the text, so no pattern can hang a task, but it is slow. So a
 * simple pattern on ASCII text is first given to a {@link Backtracker}, which has a budget of steps. An instance serves one thread.
 */
public final class Regexp {
    private final Pattern pattern;
    private final @Nullable Backtracker backtracker;

    /** Text that every match contains. */
    private final Text required;

    /** @throws IllegalArgumentException if the source is not a valid regular expression in RE2's syntax */
    public Regexp(String source, boolean ignoresCase) {
        try {
            int flags = Pattern.DOTALL | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0);
            pattern = Pattern.compile(source, flags);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("the pattern is not one of RE2's (" + e.getDescription() + ")", e);
        }
        Term simple = SimplePatterns.parse(source, ignoresCase).orElse(null);
        PatternInstruction first =
                simple == null ? null : PatternInstruction.compile(simple).orElse(null);
        backtracker = first == null ? null : new Backtracker(first, pattern.groupCount());
        required = simple == null ? Text.EMPTY : Text.of(simple.required());
    }

    public int groupCount() {
        return pattern.groupCount();
    }

    /** @param reader works out a result from the matches. It may be stopped and called again */
    public <T extends @Nullable Object> T search(Text text, Function<Matches, T> reader) {
        if (backtracker != null && Utf8.isAscii(text)) {
            try {
                return reader.apply(backtracker.reset(text));
            } catch (Backtracker.OverBudget e) {
                return reader.apply(slowMatches(text));
            }
        }
        return reader.apply(slowMatches(text));
    }

    /** The parts between the matches. */
    public List<Text> split(Text text) {
        return Stream.of(pattern.split(text.toString(), -1)).map(Text::of).toList();
    }

    private Matches slowMatches(Text text) {
        boolean mayMatch = Utf8.indexOf(text, required, 0) >= 0;
        Matcher matcher = pattern.matcher(mayMatch ? text.toString() : "");
        return new Matches() {
            @Override
            public boolean find() {
                return mayMatch && matcher.find();
            }

            @Override
            public int start() {
                return matcher.start();
            }

            @Override
            public int end() {
                return matcher.end();
            }

            @Override
            public @Nullable Text group(int number) {
                String group = matcher.group(number);
                return group == null ? null : Text.of(group);
            }
        };
    }
}
