package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.values.batch.DoubleVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ValueCodec;
import dev.weir.values.codec.ValueOrder;
import dev.weir.values.convert.Numbers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates the minimum or the maximum of each group. A value from a vector of longs is normally held as a long, and any other as an
 * object.
 */
final class Extremes implements Accumulator {
    private static final int OBJECT_BYTES = 48;

    /** In {@link #scales}, marks a group that has an object or no value yet. */
    private static final byte NO_LONG = -1;

    private final int sign;

    /** The kind of all the values in {@link #longs}, taken from the first vector of longs that was added. It is null until then. */
    private LongVector.@Nullable Kind kind;

    private long[] longs = {};
    private byte[] scales = {};

    /** The results that are held as objects, with their estimated bytes in {@link #sizes}. Both are empty until a group needs them. */
    private @Nullable Object[] objects = {};

    private int[] sizes = {};
    private long held;

    /** @param sign -1 for the least, 1 for the greatest */
    Extremes(int sign) {
        this.sign = sign;
    }

    @Override
    public void grow(int groups) {
        int old = scales.length;
        scales = Arrays.copyOf(scales, groups);
        Arrays.fill(scales, old, groups, NO_LONG);
    }

    @Override
    public void add(int[] groups, Vector values, int[] rows, int count) {
        if (values instanceof LongVector vector && (kind == null || kind == vector.kind())) {
            kind = vector.kind();
            longs = longs.length == scales.length ? longs : Arrays.copyOf(longs, scales.length);
            addLongs(groups, vector, rows, count);
        } else if (values instanceof TextVector texts) {
            addTexts(groups, texts, rows, count);
        } else if (values instanceof DoubleVector vector) {
            for (int i = 0; i < count; i++) {
                double value = vector.values()[rows[i]];
                if (!(object(groups[i]) instanceof Double best && (sign > 0 ? value < best : value > best))) {
                    add(groups[i], value);
                }
            }
        } else {
            for (int i = 0; i < count; i++) {
                add(groups[i], requireNonNull(values.value(rows[i])));
            }
        }
    }

    private void addLongs(int[] groups, LongVector vector, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            int group = groups[i];
            long digits = vector.ownDigits(rows[i]);
            int scale = vector.ownScale(rows[i]);
            if (scales[group] == scale) {
                longs[group] = sign > 0 ? Math.max(longs[group], digits) : Math.min(longs[group], digits);
                continue;
            }
            int order = scales[group] != NO_LONG
                    ? compareScaled(digits, scale, longs[group], scales[group])
                    : object(group) == null ? sign : 0;
            if (order == sign) {
                longs[group] = digits;
                scales[group] = (byte) scale;
            } else if (order == 0) {
                add(group, requireNonNull(vector.value(rows[i])));
            }
        }
    }

    /** Compares two scaled numbers. Returns -1 or 1, or 0 if they are equal or too large to compare as longs. */
    private static int compareScaled(long first, int firstScale, long second, int secondScale) {
        int common = Math.max(firstScale, secondScale);
        return Totals.canRaise(first, common - firstScale) && Totals.canRaise(second, common - secondScale)
                ? Integer.signum(Long.compare(
                        first * Numbers.powerOfTen(common - firstScale),
                        second * Numbers.powerOfTen(common - secondScale)))
                : 0;
    }

    private void addTexts(int[] groups, TextVector texts, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            Text text = new Text(texts.arrays()[rows[i]], texts.starts()[rows[i]], texts.lengths()[rows[i]]);
            if (!(object(groups[i]) instanceof Text best) || Integer.signum(text.compareTo(best)) == sign) {
                add(groups[i], requireNonNull(texts.value(rows[i])));
            }
        }
    }

    @Override
    public void add(int group, Object value) {
        Object best = result(group);
        if (best == null || beats(value, best, sign)) {
            keep(group, value);
        }
    }

    /**
     * Whether a value should replace the best so far. Between equal values with different representations, such as 1.0 and 1.00, the
     * encoded bytes decide, so the result does not depend on the order of the input.
     */
    static boolean beats(Object value, Object best, int sign) {
        int order = value instanceof byte[] a && best instanceof byte[] b
                ? Arrays.compareUnsigned(a, b)
                : ValueOrder.compare(value, best);
        if (order != 0
                || value instanceof byte[]
                || (value.equals(best) && !(value instanceof Map || value instanceof List))) {
            return Integer.signum(order) == sign;
        }
        return spell(value).compareTo(spell(best)) < 0;
    }

    private static ByteWriter spell(Object value) {
        ByteWriter out = new ByteWriter();
        ValueCodec.write(value, out);
        return out;
    }

    /** Stores a group's new result. Texts and nested values are copied, so that they do not keep a reader's whole buffer in memory. */
    private void keep(int group, Object value) {
        if (group >= objects.length) {
            objects = Arrays.copyOf(objects, scales.length);
            sizes = Arrays.copyOf(sizes, scales.length);
        }
        int size = OBJECT_BYTES;
        Object kept = value;
        if (value instanceof Text text) {
            kept = text.compact();
            size += text.length();
        } else if (value instanceof byte[] bytes) {
            size += bytes.length;
        } else if (value instanceof Map || value instanceof List) {
            ByteWriter spelling = spell(value);
            kept = ValueCodec.read(ByteReader.of(spelling));
            size += 10 * spelling.size();
        }
        objects[group] = kept;
        scales[group] = NO_LONG;
        held += size - sizes[group];
        sizes[group] = size;
    }

    private @Nullable Object object(int group) {
        return group < objects.length ? objects[group] : null;
    }

    @Override
    public @Nullable Object result(int group) {
        if (scales[group] == NO_LONG) {
            return object(group);
        }
        VectorBuilder one = new VectorBuilder(1);
        copyResult(group, one, 0);
        return one.build().value(0);
    }

    @Override
    public void copyResult(int group, VectorBuilder into, int row) {
        if (scales[group] == NO_LONG) {
            into.set(row, object(group));
        } else if (kind == LongVector.Kind.NUMBER) {
            into.setNumber(row, longs[group], scales[group]);
        } else {
            into.setLong(row, requireNonNull(kind), longs[group]);
        }
    }

    @Override
    public long bytes() {
        return scales.length + 8L * longs.length + 8L * objects.length + held;
    }
}
