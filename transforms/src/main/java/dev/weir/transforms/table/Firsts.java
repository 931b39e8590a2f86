package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ValueCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Accumulates the first value of each group. The values are kept encoded, so the garbage collector has no object to track for each. */
final class Firsts implements Accumulator {
    /** The encoded values. The buffer is only appended to, so the texts in results may safely share its array. */
    private final ByteWriter values = new ByteWriter();

    private final ByteReader reader = new ByteReader();

    /** For each group, the position of its value in {@link #values} plus one, or 0 if it has no value yet. */
    private int[] starts = {};

    @Override
    public void grow(int groups) {
        starts = Arrays.copyOf(starts, groups);
    }

    @Override
    public void add(int group, Object value) {
        if (starts[group] == 0) {
            starts[group] = values.size() + 1;
            ValueCodec.write(value, values);
        }
    }

    @Override
    public void add(int[] groups, Vector vector, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            if (starts[groups[i]] != 0) {
                continue;
            }
            if (vector instanceof FlatVector) {
                starts[groups[i]] = values.size() + 1;
                ValueCodec.write(vector, rows[i], values);
            } else {
                add(groups[i], requireNonNull(vector.value(rows[i])));
            }
        }
    }

    @Override
    public @Nullable Object result(int group) {
        return starts[group] == 0 ? null : ValueCodec.read(readerAt(group));
    }

    @Override
    public void copyResult(int group, VectorBuilder into, int row) {
        if (starts[group] == 0) {
            into.setNull(row);
        } else {
            ValueCodec.read(readerAt(group), into, row);
        }
    }

    private ByteReader readerAt(int group) {
        return reader.reset(values.array(), starts[group] - 1, values.size());
    }

    @Override
    public long bytes() {
        return values.array().length + (long) Integer.BYTES * starts.length;
    }
}
