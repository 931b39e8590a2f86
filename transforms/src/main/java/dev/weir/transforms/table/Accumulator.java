package dev.weir.transforms.table;

import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** One {@link Fold} for all the groups of a table, in arrays indexed by the group's number. */
interface Accumulator {
    /** Makes room for this many groups. */
    void grow(int groups);

    /** Adds a value that is not null. */
    void add(int group, Object value);

    /**
     * Adds the value of {@code rows[i]} to the group {@code groups[i]}, for each i below the count.
     *
     * @param values a vector that is not a dictionary, and is not null in any of these rows
     */
    void add(int[] groups, Vector values, int[] rows, int count);

    /** Merges partial results into their groups. The arguments are as for {@link #add(int[], Vector, int[], int)}. */
    default void merge(int[] groups, Vector results, int[] rows, int count) {
        add(groups, results, rows, count);
    }

    @Nullable
    Object result(int group);

    /** Sets a row of a vector to a group's result. */
    void copyResult(int group, VectorBuilder into, int row);

    /** An estimate of the heap in use. */
    long bytes();
}
