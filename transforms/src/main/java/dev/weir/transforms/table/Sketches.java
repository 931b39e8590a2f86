package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.Union;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates a HyperLogLog sketch of each group's values. Each input value is a long fingerprint, and a partial result is a serialized
 * sketch.
 */
public final class Sketches implements Accumulator {

    /** 16,384 registers, which give a standard error of 0.8%. */
    private static final int LOG_REGISTERS = 14;

    private static final int OBJECT_BYTES = 200;

    private @Nullable Union[] sketches = {};
    private long held;

    Sketches() {}

    /** The estimate for a fold's result. It rests on the registers alone, so the order of the values does not change it. */
    public static long estimate(Object result) {
        Union sketch = new Union(LOG_REGISTERS);
        add(sketch, result);
        return Math.round(sketch.getCompositeEstimate());
    }

    static Object merge(Object first, Object second) {
        Union sketch = new Union(LOG_REGISTERS);
        add(sketch, first);
        add(sketch, second);
        return sketch.toCompactByteArray();
    }

    private static void add(Union sketch, Object value) {
        if (value instanceof byte[] partial) {
            sketch.update(HllSketch.heapify(partial));
        } else {
            sketch.update((long) (Long) value);
        }
    }

    @Override
    public void grow(int groups) {
        sketches = Arrays.copyOf(sketches, groups);
    }

    @Override
    public void add(int group, Object value) {
        Union sketch = sketches[group];
        held -= sketch == null ? -OBJECT_BYTES : sketch.getUpdatableSerializationBytes();
        sketch = sketch == null ? new Union(LOG_REGISTERS) : sketch;
        sketches[group] = sketch;
        add(sketch, value);
        held += sketch.getUpdatableSerializationBytes();
    }

    @Override
    public void add(int[] groups, Vector values, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            add(groups[i], requireNonNull(values.value(rows[i])));
        }
    }

    @Override
    public @Nullable Object result(int group) {
        Union sketch = sketches[group];
        return sketch == null ? null : sketch.toCompactByteArray();
    }

    @Override
    public void copyResult(int group, VectorBuilder into, int row) {
        into.set(row, result(group));
    }

    @Override
    public long bytes() {
        return 4L * sketches.length + held;
    }
}
