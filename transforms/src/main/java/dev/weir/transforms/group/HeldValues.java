package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.transforms.table.Fold;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ValueOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Computes a window measure that needs all the values of its frame, such as a median. It fails if they exceed its memory limit. */
final class HeldValues implements WindowValue {

    private final Measure measure;
    private final long memory;

    /**
     * The frame's values, with their counts. For a percentile it holds only the values up to the percentile's index, and {@code above}
     * holds the rest.
     */
    private final Counted values = new Counted();

    private final Counted above = new Counted();

    /** The values of a collection that keeps the order of the rows. */
    private final Deque<Object> inRowOrder = new ArrayDeque<>();

    private long nulls;
    private long held;

    /** Whether {@link #result} is up to date with the values that are now in the frame. */
    private boolean isCurrent;

    private @Nullable Object result;

    /** A sorted multiset: distinct values in order, each with how often it occurs. */
    private final class Counted {
        final NavigableMap<Object, Long> counts = new TreeMap<>(ValueOrder::compare);
        long size;

        long add(Object value) {
            size++;
            long count = counts.merge(value, 1L, Long::sum);
            hold(count == 1 ? WindowValue.bytesOf(value) : 0);
            return count;
        }

        void remove(Object value) {
            size--;
            hold(
                    counts.merge(value, -1L, (count, less) -> count == 1 ? null : count + less) == null
                            ? -WindowValue.bytesOf(value)
                            : 0);
        }

        void move(Object value, Counted other) {
            remove(value);
            other.add(value);
        }

        void clear() {
            counts.clear();
            size = 0;
        }
    }

    HeldValues(Measure measure, long memory) {
        this.measure = measure;
        this.memory = memory;
    }

    private void hold(long bytes) {
        held += bytes;
        if (held > memory) {
            throw new UserException(
                    "in a window, a median, percentile, mode, array_agg, string_agg or distinct aggregate holds one key's values, and these do not fit. Use finer keys or a group-by, or raise weir.task.memory.");
        }
    }

    private boolean keepsRowOrder() {
        return measure.detail() instanceof Collected how && how.inRowOrder();
    }

    @Override
    public void clear() {
        values.clear();
        above.clear();
        inRowOrder.clear();
        nulls = 0;
        held = 0;
        result = null;
        isCurrent = false;
    }

    @Override
    public void add(Vector vector, int row) {
        Object value = WindowValue.keepable(vector.value(row));
        if (value == null) {
            nulls++;
            isCurrent &= !measure.keepsNulls();
        } else if (keepsRowOrder()) {
            hold(WindowValue.bytesOf(value));
            inRowOrder.add(value);
            isCurrent = false;
        } else {
            boolean isAbove = above.size > 0 && ValueOrder.compare(value, above.counts.firstKey()) > 0;
            isCurrent = update(value, (isAbove ? above : values).add(value));
        }
    }

    /** Updates the cached result for one added value if that is cheap, and returns whether it did. */
    private boolean update(Object value, long count) {
        if (isCurrent && measure.kind() == Measure.Kind.SUM_DISTINCT) {
            result = count == 1 ? Fold.sum((Number) result, (Number) value) : result;
            return true;
        } else if (isCurrent && measure.kind() == Measure.Kind.MODE) {
            long most = result == null ? 0 : requireNonNull(values.counts.get(result));
            result = count > most || (count == most && ValueOrder.compare(value, requireNonNull(result)) < 0)
                    ? value
                    : result;
            return true;
        }
        return false;
    }

    @Override
    public void remove(Vector vector, int row) {
        Object value = vector.value(row);
        if (value == null) {
            nulls--;
            return;
        } else if (keepsRowOrder()) {
            hold(-WindowValue.bytesOf(inRowOrder.remove()));
        } else {
            (values.counts.containsKey(value) ? values : above).remove(value);
        }
        isCurrent = false;
    }

    @Override
    public void result(VectorBuilder into, int row) {
        if (!isCurrent) {
            result = compute();
            isCurrent = true;
        }
        into.set(row, result);
    }

    private @Nullable Object compute() {
        if (measure.kind() == Measure.Kind.COUNT_DISTINCT) {
            return (long) values.counts.size();
        } else if (measure.detail() instanceof Percentile percentile) {
            return values.size + above.size == 0 ? null : percentile(percentile);
        }
        // Compute the result from these values with the same code that a group-by uses.
        OrderedValues finish = new OrderedValues(measure, values.size);
        values.counts.forEach(finish::add);
        inRowOrder.forEach(value -> finish.add(value, 1));
        if (measure.keepsNulls() && nulls > 0) {
            finish.add(null, nulls);
        }
        return finish.result();
    }

    private Object percentile(Percentile percentile) {
        long count = values.size + above.size;
        long wanted = percentile.index(count) + 1;
        while (values.size > wanted) {
            values.move(values.counts.lastKey(), above);
        }
        while (values.size < wanted) {
            above.move(above.counts.firstKey(), values);
        }
        return percentile.valueOf(
                count, values.counts.lastKey(), above.size > 0 ? above.counts.firstKey() : values.counts.lastKey());
    }
}
