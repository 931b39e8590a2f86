package dev.weir.transforms.table;

import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.RecordEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the numbers that a {@link KeyTable} has for all the rows of a batch. The table alone decides what is equal. While the key
 * columns have few values, its answers are cached in an array under their {@link KeyCodes}, and most rows never reach it.
 */
public final class KeyLookup {

    private static final long MOST_CACHE_BYTES = 32 << 20;

    /** The offset added to a key's number in the cache, so that 0 can mean "not cached" and 1 can mean "not in the table". */
    private static final int CACHE_OFFSET = 2;

    private final KeyFormat format;
    private final boolean adding;
    private final KeyCodes codes;
    private final RecordEncoder encoder = new RecordEncoder();
    private @Nullable KeyTable cachedTable;
    private int generation;
    private int[] cache = {};
    private int[] numbers = {};

    private int[] found = {};
    private int[] scratch = {};
    private Selection uncached = Selection.NONE;

    /**
     * @param adding whether a key that the table lacks is added to it. If not, the table must not change between calls
     * @param memory the bytes that the cache may take
     */
    public KeyLookup(KeyFormat format, boolean adding, long memory) {
        long half = Math.min(memory, MOST_CACHE_BYTES) / 2;
        this.format = format;
        this.adding = adding;
        this.codes = new KeyCodes(KeyCodes.bitsWithin(half, Integer.SIZE), half);
    }

    /** The number of each selected row's key, or -1, by its position in the selection. The next call reuses the array. */
    @SuppressWarnings("ReferenceEquality") // The cache holds the numbers of one table.
    public int[] find(KeyTable table, Vector[] columns, Selection rows) {
        if (numbers.length < rows.count()) {
            numbers = new int[rows.count()];
            found = new int[rows.count()];
            scratch = new int[rows.count()];
        }
        int[] packed = codes.pack(columns, rows);
        if (packed == null) {
            cache = new int[0];
            cachedTable = null;
            uncached = rows;
            findInTable(table, columns, rows);
            return numbers;
        } else if (cachedTable != table || generation != codes.generation()) {
            generation = codes.generation();
            cachedTable = table;
            cache = new int[1 << codes.bits()];
        }
        uncached = copyCached(packed, rows.count()) ? Selection.NONE : fillCache(table, columns, rows, packed);
        return numbers;
    }

    /**
     * Returns the rows of the last {@link #find} that the cache did not answer. Every other row's key is an exact copy of a key that was
     * looked up in the table, in that call or an earlier one.
     */
    Selection uncached() {
        return uncached;
    }

    /** Copies each row's cached number to {@link #numbers}, and returns whether all of them were cached. */
    private boolean copyCached(int[] packed, int count) {
        int[] cached = cache;
        int[] out = numbers;
        int signs = 0;
        for (int i = 0; i < count; i++) {
            int entry = cached[packed[i]];
            out[i] = entry - CACHE_OFFSET;
            signs |= entry - 1;
        }
        return signs >= 0;
    }

    private Selection fillCache(KeyTable table, Vector[] columns, Selection rows, int[] packed) {
        int[] missed = new int[rows.count()];
        int count = 0;
        for (int i = 0; i < rows.count(); i++) {
            if (cache[packed[i]] == 0) {
                // Store a placeholder until the real number is known, so that later rows with the same key are not
                // listed as misses too.
                cache[packed[i]] = 1;
                scratch[count] = packed[i];
                missed[count++] = rows.rows()[i];
            }
        }
        Selection selection = new Selection(missed, count);
        findEach(table, columns, missed, count, found);
        for (int i = 0; i < count; i++) {
            cache[scratch[i]] = found[i] + CACHE_OFFSET;
        }
        copyCached(packed, rows.count());
        return selection;
    }

    /** Input is often sorted by its key, so a single long key is looked up once for each run of equal ones. */
    private void findInTable(KeyTable table, Vector[] columns, Selection selection) {
        int[] rows = selection.rows();
        if (!(columns.length == 1 && columns[0] instanceof LongVector longs && longs.nulls() == null)) {
            findEach(table, columns, rows, selection.count(), numbers);
            return;
        }
        findEach(table, columns, scratch, findRuns(longs.values(), rows, selection.count()), found);
        for (int i = 0; i < selection.count(); i++) {
            numbers[i] = found[numbers[i]];
        }
    }

    /** Leaves a row of each run in {@link #scratch} and each row's run in {@link #numbers}, and gives the number of runs. */
    private int findRuns(long[] values, int[] rows, int count) {
        int run = -1;
        long previous = count == 0 ? 0 : ~values[rows[0]];
        for (int i = 0; i < count; i++) {
            long value = values[rows[i]];
            long difference = value ^ previous;
            run += (int) ((difference | -difference) >>> 63);
            scratch[run] = rows[i];
            numbers[i] = run;
            previous = value;
        }
        return run + 1;
    }

    private void findEach(KeyTable table, Vector[] columns, int[] rows, int count, int[] out) {
        encoder.encode(
                format.columns(columns, new Selection(rows, count)),
                List.of(),
                count,
                (first, keys) -> table.lookUpAll(keys, adding, out, first));
    }
}
