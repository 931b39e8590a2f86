package dev.weir.values.batch;

import dev.weir.api.plugin.TaskContext;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The selected rows of a batch, in ascending order. Only these rows hold records.
 *
 * @param rows an array whose first {@code count} entries are the row numbers. It must never be changed
 */
public record Selection(int[] rows, int count) {
    public static final Selection NONE = new Selection(new int[0], 0);

    private static final int[] IDENTITY =
            IntStream.range(0, TaskContext.DEFAULT_BATCH_ROWS * 4).toArray();

    /** The rows from 0 up to, but not including, the count. */
    public static Selection first(int count) {
        return new Selection(
                count <= IDENTITY.length ? IDENTITY : IntStream.range(0, count).toArray(), count);
    }

    public boolean isEmpty() {
        return count == 0;
    }

    /** Returns whether the selected rows are exactly 0 to {@code count - 1}, so that a loop need not look them up in {@link #rows}. */
    public boolean isDense() {
        return count == 0 || rows[count - 1] == count - 1;
    }

    /** Returns the selected rows from {@code from}, inclusive, to {@code to}, exclusive. */
    public Selection between(int from, int to) {
        int start = position(from);
        int end = position(to);
        return start == 0 ? new Selection(rows, end) : new Selection(Arrays.copyOfRange(rows, start, end), end - start);
    }

    private int position(int row) {
        int found = Arrays.binarySearch(rows, 0, count, row);
        return found >= 0 ? found : -found - 1;
    }

    /** Returns the selected rows that pass the test. */
    public Selection filter(IntPredicate test) {
        int[] kept = new int[count];
        int found = 0;
        for (int i = 0; i < count; i++) {
            kept[found] = rows[i];
            found += test.test(rows[i]) ? 1 : 0;
        }
        return found == count ? this : new Selection(kept, found);
    }

    /** Returns the selected rows that are not in the other selection. */
    public Selection without(Selection others) {
        if (others.isEmpty()) {
            return this;
        }
        int[] kept = new int[count];
        int found = 0;
        int other = 0;
        for (int i = 0; i < count; i++) {
            while (other < others.count && others.rows[other] < rows[i]) {
                other++;
            }
            kept[found] = rows[i];
            found += other < others.count && others.rows[other] == rows[i] ? 0 : 1;
        }
        return new Selection(kept, found);
    }
}
