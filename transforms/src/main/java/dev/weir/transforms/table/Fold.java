package dev.weir.transforms.table;

import dev.weir.values.convert.Numbers;
import org.jspecify.annotations.Nullable;

/** A way to reduce a group's values to one, such that results for parts of the group can be merged. Nulls are skipped. */
public enum Fold {
    COUNT,
    SUM,
    MIN,
    MAX,
    /** Keeps the first value that it gets. It suits a group whose values are all the same. */
    ANY,
    /** Keeps the record with the least rank, and marks it if a different record has the same rank. See {@link Ranked}. */
    RANKED,
    /** Keeps the record with the least rank, like {@link #RANKED}, but breaks a tie by comparing the records' fields. */
    RANKED_THEN_FIELDS,
    /** Builds a sketch that estimates the number of distinct values. See {@link Sketches}. */
    SKETCH;

    /** Adds to a sum so far, with no limit on the digits. */
    public static Number sum(@Nullable Number sum, Number value) {
        if (Numbers.isFloating(value) || sum instanceof Double) {
            return (sum == null ? 0 : Numbers.toDouble(sum)) + Numbers.toDouble(value);
        }
        return sum == null ? value : Numbers.toDecimal(sum).add(Numbers.toDecimal(value));
    }

    /** The result for a group of one value, or of none. */
    public @Nullable Object resultOf(@Nullable Object value) {
        if (this == COUNT) {
            return value == null ? 0L : 1L;
        }
        return this == SUM && value != null ? sum(null, (Number) value) : value;
    }

    /** Merges the results for two parts of a group. Either may be null, if its part has no values. */
    public @Nullable Object merge(@Nullable Object first, @Nullable Object second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        return switch (this) {
            case COUNT -> (Long) first + (Long) second;
            case SUM -> sum((Number) first, (Number) second);
            case MIN, MAX -> Extremes.beats(second, first, this == MIN ? -1 : 1) ? second : first;
            case ANY -> first;
            case SKETCH -> Sketches.merge(first, second);
            case RANKED -> Ranked.first((byte[]) first, (byte[]) second);
            case RANKED_THEN_FIELDS -> Ranked.firstByFields((byte[]) first, (byte[]) second);
        };
    }

    Accumulator accumulator() {
        return switch (this) {
            case COUNT -> new Counts();
            case SUM -> new Totals();
            case MIN, MAX -> new Extremes(this == MIN ? -1 : 1);
            case ANY -> new Firsts();
            case RANKED -> new Ranked(Ranked::first);
            case RANKED_THEN_FIELDS -> new Ranked(Ranked::firstByFields);
            case SKETCH -> new Sketches();
        };
    }
}
