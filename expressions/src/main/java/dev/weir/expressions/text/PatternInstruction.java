package dev.weir.expressions.text;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One instruction of a {@link Backtracker}, with those that follow it. */
final class PatternInstruction {
    private static final int MOST_STEPS = 10_000;
    private static final boolean[] ANY = new boolean[Term.ASCII];

    static {
        Arrays.fill(ANY, true);
    }

    enum Kind {
        /** Takes one of the {@link #members}. */
        ONE,
        /** Takes as many of the {@link #members} as the {@link #repeat} allows. */
        RUN,
        /** Tries {@link #next}, and if that fails the {@link #other}. */
        FORK,
        /** Notes the position as the group boundary whose number is the {@link #argument}. */
        MARK,
        /** Tests the position, as the {@link Term.Anchor} whose kind is the {@link #argument}. */
        ANCHOR,
        /** Matches the {@link #other} steps by themselves, as the {@link Term.Apart} whose kind is the {@link #argument}. */
        APART,
        /** Tests that the previous character is one of the {@link #members} if the {@link #argument} is 1, or else that it is not. */
        BEHIND,
        DONE
    }

    final Kind kind;
    PatternInstruction next = this;
    PatternInstruction other = this;
    boolean[] members = ANY;
    int argument;
    Term.@Nullable Repeat repeat;

    /** The characters at which this instruction can start a match. Testing for them avoids most of the attempts that would fail. */
    boolean[] starters = ANY;

    private PatternInstruction(Kind kind) {
        this.kind = kind;
    }

    /** Compiles a pattern and returns its first instruction, or empty if expanding its repeats would make too many instructions. */
    static Optional<PatternInstruction> compile(Term pattern) {
        return size(pattern) > MOST_STEPS
                ? Optional.empty()
                : Optional.of(before(new PatternInstruction(Kind.DONE), pattern));
    }

    private static long size(Term term) {
        long size = 1;
        if (term instanceof Term.Sequence sequence) {
            size += sequence.terms().stream()
                    .mapToLong(PatternInstruction::size)
                    .sum();
        } else if (term instanceof Term.Choice choice) {
            size += choice.terms().stream().mapToLong(PatternInstruction::size).sum();
        } else if (term instanceof Term.Group group) {
            size += size(group.term());
        } else if (term instanceof Term.Apart apart) {
            size += size(apart.term());
        } else if (term instanceof Term.Repeat repeat && !(repeat.term() instanceof Term.OneOf)) {
            size += size(repeat.term()) * (repeat.most() == Term.UNBOUNDED ? repeat.least() + 1 : repeat.most());
        }
        return Math.min(size, MOST_STEPS + 1);
    }

    /** The steps that match the term and then go on to the next. */
    private static PatternInstruction before(PatternInstruction next, Term term) {
        if (term instanceof Term.OneOf one) {
            PatternInstruction step = passing(Kind.ONE, 0, next);
            step.members = one.members();
            step.starters = one.members();
            return step;
        } else if (term instanceof Term.Anchor anchor) {
            return passing(Kind.ANCHOR, anchor.kind(), next);
        } else if (term instanceof Term.Behind behind) {
            PatternInstruction step = passing(Kind.BEHIND, behind.isWanted() ? 1 : 0, next);
            step.members = behind.members();
            return step;
        } else if (term instanceof Term.Apart apart) {
            PatternInstruction step = passing(Kind.APART, apart.kind(), next);
            step.other = before(new PatternInstruction(Kind.DONE), apart.term());
            step.starters = apart.kind() == '>' ? step.other.starters : next.starters;
            return step;
        } else if (term instanceof Term.Group group) {
            PatternInstruction closing = passing(Kind.MARK, 2 * group.number() + 1, next);
            return passing(Kind.MARK, 2 * group.number(), before(closing, group.term()));
        } else if (term instanceof Term.Repeat repeat) {
            return repeat.term() instanceof Term.OneOf one ? run(one, repeat, next) : loop(repeat, next);
        } else if (term instanceof Term.Choice choice) {
            PatternInstruction first =
                    before(next, choice.terms().get(choice.terms().size() - 1));
            for (int i = choice.terms().size() - 2; i >= 0; i--) {
                first = new PatternInstruction(Kind.FORK)
                        .fork(before(next, choice.terms().get(i)), first, true);
            }
            return first;
        }
        List<Term> terms = ((Term.Sequence) term).terms();
        PatternInstruction first = next;
        for (int i = terms.size() - 1; i >= 0; i--) {
            first = before(first, terms.get(i));
        }
        return first;
    }

    private static PatternInstruction passing(Kind kind, int argument, PatternInstruction next) {
        PatternInstruction step = new PatternInstruction(kind);
        step.argument = argument;
        step.next = next;
        step.starters = next.starters;
        return step;
    }

    private static PatternInstruction run(Term.OneOf one, Term.Repeat repeat, PatternInstruction next) {
        PatternInstruction step = passing(Kind.RUN, 0, next);
        step.members = one.members();
        step.repeat = repeat;
        step.starters = repeat.least() > 0 ? one.members() : union(one.members(), next.starters);
        return step;
    }

    private static PatternInstruction loop(Term.Repeat repeat, PatternInstruction next) {
        PatternInstruction first = next;
        if (repeat.most() == Term.UNBOUNDED) {
            first = new PatternInstruction(Kind.FORK);
            first.fork(before(first, repeat.term()), next, repeat.isGreedy());
        }
        for (int i = repeat.least(); repeat.most() != Term.UNBOUNDED && i < repeat.most(); i++) {
            first = new PatternInstruction(Kind.FORK).fork(before(first, repeat.term()), next, repeat.isGreedy());
        }
        for (int i = 0; i < repeat.least(); i++) {
            first = before(first, repeat.term());
        }
        return first;
    }

    private PatternInstruction fork(PatternInstruction first, PatternInstruction second, boolean inThatOrder) {
        next = inThatOrder ? first : second;
        other = inThatOrder ? second : first;
        starters = union(first.starters, second.starters);
        return this;
    }

    private static boolean[] union(boolean[] first, boolean[] second) {
        boolean[] union = new boolean[Term.ASCII];
        for (int i = 0; i < union.length; i++) {
            union[i] = first[i] || second[i];
        }
        return union;
    }
}
