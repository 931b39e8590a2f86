package dev.weir.transforms.join;

import java.util.BitSet;

/**
 * Which rows of one side of a join with a condition have found a partner.
 *
 * @param passed the rows of which some pair met the condition
 * @param settled those rows, and the rows of which a pair was rejected. The latter are neither matched nor unmatched
 */
record Matches(BitSet passed, BitSet settled) {

    Matches() {
        this(new BitSet(), new BitSet());
    }

    /** Adds the rows of a batch, whose first row has this position here. */
    void add(Matches batch, int first) {
        batch.passed.stream().forEach(row -> passed.set(first + row));
        batch.settled.stream().forEach(row -> settled.set(first + row));
    }

    /** Those from one position up to another, numbered from zero. */
    Matches between(int from, int to) {
        return new Matches(passed.get(from, to), settled.get(from, to));
    }
}
