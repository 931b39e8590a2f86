package dev.weir.transforms.table;

import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;

/** How many values each group has. */
final class Counts implements Accumulator {
    private long[] counts = {};

    @Override
    public void grow(int groups) {
        counts = Arrays.copyOf(counts, groups);
    }

    @Override
    public void add(int group, Object value) {
        counts[group]++;
    }

    @Override
    public void add(int[] groups, Vector values, int[] rows, int count) {
        long[] totals = counts;
        for (int i = 0; i < count; i++) {
            totals[groups[i]]++;
        }
    }

    @Override
    public void merge(int[] groups, Vector results, int[] rows, int count) {
        // Counts are whole numbers, which are always decoded as longs.
        long[] parts = ((LongVector) results).values();
        for (int i = 0; i < count; i++) {
            counts[groups[i]] += parts[rows[i]];
        }
    }

    @Override
    public Object result(int group) {
        return counts[group];
    }

    @Override
    public void copyResult(int group, VectorBuilder into, int row) {
        into.setNumber(row, counts[group], 0);
    }

    @Override
    public long bytes() {
        return 8L * counts.length;
    }
}
