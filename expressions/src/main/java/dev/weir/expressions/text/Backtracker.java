package dev.weir.expressions.text;

import static java.util.Objects.requireNonNull;

import dev.weir.api.value.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Matches a simple pattern in ASCII text by trying its alternatives in order, which finds the same match as RE2 does. That is quick for
 * nearly every text but can take exponential time on a few, so it gives up after a number of steps in proportion to the text's length.
 */
final class Backtracker implements Matches {
    private static final int STEPS_PER_BYTE = 64;
    private static final int DEEPEST = 200;

    private final PatternInstruction first;

    /** The pattern's first instruction, ignoring group marks, if it is an unbounded repeat of a character class. Otherwise null. */
    private final @Nullable PatternInstruction leadingRun;

    /** Where each group starts and ends in the array, or -1. */
    private final int[] marks;

    private byte[] bytes = {};
    private int begin;
    private int end;
    private int resume;
    private long budget;

    /** Thrown when the search has used up its steps or nested too deeply, so that the caller must use a full engine. */
    static final class OverBudget extends RuntimeException {
        private static final long serialVersionUID = 1;

        OverBudget() {
            super(null, null, false, false);
        }
    }

    Backtracker(PatternInstruction first, int groupCount) {
        this.first = first;
        this.marks = new int[2 * groupCount + 2];
        PatternInstruction leading = first;
        while (leading.kind == PatternInstruction.Kind.MARK) {
            leading = leading.next;
        }
        this.leadingRun = leading.repeat != null && leading.repeat.most() == Term.UNBOUNDED ? leading : null;
    }

    Matches reset(Text text) {
        bytes = text.bytes();
        begin = text.offset();
        end = begin + text.length();
        resume = begin;
        budget = STEPS_PER_BYTE * (text.length() + 1L);
        return this;
    }

    @Override
    public boolean find() {
        Arrays.fill(marks, -1);
        int last = first.kind == PatternInstruction.Kind.ANCHOR && first.argument == '^' ? begin : end;
        for (int start = resume; start <= last; start++) {
            if (mayStart(first, start)) {
                int stop = match(first, start, 0);
                if (stop >= 0) {
                    marks[0] = start;
                    marks[1] = stop;
                    resume = stop == start ? stop + 1 : stop;
                    return true;
                } else if (leadingRun != null) {
                    // A later start within the same run could only try again the ends that have just failed.
                    start = endOfRun(leadingRun.members, start, end);
                }
            }
        }
        return false;
    }

    private boolean mayStart(PatternInstruction step, int at) {
        return at == end || step.starters[bytes[at]];
    }

    /** Where the match ends if it goes on with this step at this position, or else -1. */
    private int match(PatternInstruction from, int position, int depth) {
        int at = position;
        for (PatternInstruction step = from; step.kind != PatternInstruction.Kind.DONE; ) {
            if (--budget < 0 || depth > DEEPEST) {
                throw new OverBudget();
            } else if (step.kind == PatternInstruction.Kind.ONE) {
                if (at == end || !step.members[bytes[at++]]) {
                    return -1;
                }
                step = step.next;
            } else if (step.kind == PatternInstruction.Kind.FORK) {
                int stop = mayStart(step.next, at) ? match(step.next, at, depth + 1) : -1;
                if (stop >= 0) {
                    return stop;
                }
                step = step.other;
            } else if (step.kind == PatternInstruction.Kind.RUN || step.kind == PatternInstruction.Kind.MARK) {
                return step.kind == PatternInstruction.Kind.RUN
                        ? matchRun(step, at, depth + 1)
                        : matchMark(step, at, depth + 1);
            } else {
                at = pass(step, at, depth + 1);
                if (at < 0) {
                    return -1;
                }
                step = step.next;
            }
        }
        return at;
    }

    /** The position after a step that leaves no choice open, or -1 if it fails. */
    private int pass(PatternInstruction step, int at, int depth) {
        if (step.kind == PatternInstruction.Kind.ANCHOR) {
            return isAt(step.argument, at) ? at : -1;
        } else if (step.kind == PatternInstruction.Kind.BEHIND) {
            return (at > begin && step.members[bytes[at - 1]]) == (step.argument == 1) ? at : -1;
        }
        int stop = match(step.other, at, depth);
        return step.argument == '>' ? stop : (stop >= 0) == (step.argument == '=') ? at : -1;
    }

    private int matchMark(PatternInstruction step, int at, int depth) {
        int earlier = marks[step.argument];
        marks[step.argument] = at;
        int stop = match(step.next, at, depth);
        if (stop < 0) {
            marks[step.argument] = earlier;
        }
        return stop;
    }

    private int matchRun(PatternInstruction step, int at, int depth) {
        Term.Repeat repeat = requireNonNull(step.repeat);
        int shortest = at + repeat.least();
        int longest = endOfRun(step.members, at, at + Math.min(repeat.most(), end - at));
        budget -= longest - at;
        int direction = repeat.isGreedy() ? -1 : 1;
        for (int next = repeat.isGreedy() ? longest : shortest;
                next >= shortest && next <= longest;
                next += direction) {
            int stop = mayStart(step.next, next) ? match(step.next, next, depth) : -1;
            if (stop >= 0) {
                return stop;
            }
        }
        return -1;
    }

    private int endOfRun(boolean[] members, int from, int limit) {
        int at = from;
        while (at < limit && members[bytes[at]]) {
            at++;
        }
        return at;
    }

    private boolean isAt(int anchor, int at) {
        if (anchor == '^' || anchor == '$') {
            return at == (anchor == '^' ? begin : end);
        }
        boolean followsWord = at > begin && SimplePatterns.isWord(bytes[at - 1]);
        boolean precedesWord = at < end && SimplePatterns.isWord(bytes[at]);
        return (followsWord != precedesWord) == (anchor == 'b');
    }

    @Override
    public int start() {
        return marks[0] - begin;
    }

    @Override
    public int end() {
        return marks[1] - begin;
    }

    @Override
    public @Nullable Text group(int number) {
        int start = marks[2 * number];
        return start < 0 ? null : new Text(bytes, start, marks[2 * number + 1] - start);
    }
}
