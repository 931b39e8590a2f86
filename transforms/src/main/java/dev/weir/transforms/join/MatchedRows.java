package dev.weir.transforms.join;

import java.util.BitSet;

/**
 * Tracks which rows of one side of a join with a condition have found a match.
 *
 * @param passed the rows that are in a pair which met the condition
 * @param settled the passed rows, and also the rows that are in a rejected pair, which count as neither matched nor unmatched
 */
record MatchedRows(BitSet passed, BitSet settled) {

    MatchedRows() {
        this(new BitSet(), new BitSet());
    }

    /** Adds the rows of a batch, with their numbers shifted by {@code first}. */
    void add(MatchedRows batch, int first) {
        batch.passed.stream().forEach(row -> passed.set(first + row));
        batch.settled.stream().forEach(row -> settled.set(first + row));
    }

    /** Returns the rows from {@code from} up to {@code to}, renumbered from zero. */
    MatchedRows between(int from, int to) {
        return new MatchedRows(passed.get(from, to), settled.get(from, to));
    }
}
