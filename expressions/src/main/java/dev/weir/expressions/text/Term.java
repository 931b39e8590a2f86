package dev.weir.expressions.text;

import java.util.List;

/** A part of a simple regular expression, as it applies to ASCII text. */
sealed interface Term {
    int ASCII = 128;
    int UNBOUNDED = Integer.MAX_VALUE;

    /** Whether it can match no characters at all. */
    boolean canBeEmpty();

    /** Some text that every match contains, in any text. It may be empty. */
    default String required() {
        return "";
    }

    /**
     * One character of a set.
     *
     * @param literal the character, if it was written as itself and matches no other; otherwise empty
     */
    record OneOf(boolean[] members, String literal) implements Term {
        @Override
        public boolean canBeEmpty() {
            return false;
        }

        @Override
        public String required() {
            return literal;
        }
    }

    /** One of {@code ^ $}, or {@code b} or {@code B} for a word's boundary and its opposite. */
    record Anchor(char kind) implements Term {
        @Override
        public boolean canBeEmpty() {
            return true;
        }
    }

    /**
     * A lookahead or an atomic group. It has no capturing groups, and the matcher never backtracks into it.
     *
     * @param kind {@code =} for a lookahead, {@code !} for a negative lookahead, or {@code >} for an atomic group
     */
    record Apart(Term term, char kind) implements Term {
        @Override
        public boolean canBeEmpty() {
            return kind != '>' || term.canBeEmpty();
        }
    }

    /** A lookbehind of one character, which is negative if {@code isWanted} is false. */
    record Behind(boolean[] members, boolean isWanted) implements Term {
        @Override
        public boolean canBeEmpty() {
            return true;
        }
    }

    /** Terms one after another. */
    record Sequence(List<Term> terms) implements Term {
        @Override
        public boolean canBeEmpty() {
            return terms.stream().allMatch(Term::canBeEmpty);
        }

        @Override
        public String required() {
            String longest = "";
            String run = "";
            for (Term term : terms) {
                run = term instanceof OneOf one && !one.literal.isEmpty() ? run + one.literal : "";
                String candidate = run.isEmpty() ? term.required() : run;
                longest = candidate.length() > longest.length() ? candidate : longest;
            }
            return longest;
        }
    }

    /** Alternatives, of which an earlier one is preferred. */
    record Choice(List<Term> terms) implements Term {
        @Override
        public boolean canBeEmpty() {
            return terms.stream().anyMatch(Term::canBeEmpty);
        }
    }

    /** A group that captures. */
    record Group(Term term, int number) implements Term {
        @Override
        public boolean canBeEmpty() {
            return term.canBeEmpty();
        }

        @Override
        public String required() {
            return term.required();
        }
    }

    /**
     * A repeated term.
     *
     * @param term a term that cannot match the empty text, since engines differ in how they repeat one that can
     */
    record Repeat(Term term, int least, int most, boolean isGreedy) implements Term {
        @Override
        public boolean canBeEmpty() {
            return least == 0;
        }

        @Override
        public String required() {
            return least == 0 ? "" : term.required();
        }
    }
}
