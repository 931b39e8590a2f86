package dev.weir.transforms.join;

import java.util.BitSet;

/**
 * Which rows of one side of a join with a condition have found a partner.
 *
 * @param passed the rows of which some pair met the condition
 * @param settled those rows, and the rows of which a pair was rejected. The latter are neither matched nor unmatched
 */
record MatchedRows(BitSet passed, BitSet settled) {

    MatchedRows() {
        this(new BitSet(), new BitSet());
    }

    /** Adds the rows of a batch, whose first row has this position here. */
    void add(MatchedRows batch, int first) {
        batch.passed.stream().forEach(row -> passed.set(first + row));
        batch.settled.stream().forEach(row -> settled.set(first + row));
    }

    /** Those from one position up to another, numbered from zero. */
    MatchedRows between(int from, int to) {
        return new MatchedRows(passed.get(from, to), settled.get(from, to));
    }
}
