package dev.weir.transforms.table;

import dev.weir.api.keyed.Shuffle;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordEncoder;
import dev.weir.values.codec.RowByRowColumn;
import dev.weir.values.codec.ValueCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Partially aggregates by key before the shuffle, and sends the partial results whenever its table is full. If keys hardly repeat, the
 * table only costs time. The combiner then sends records as they come for a while, and tries the table again later.
 */
public final class Combiner {
    /** A table grows past this size only if it seems that it will come to hold most of the keys. */
    private static final long USUAL_BYTES = 8 << 20;

    private static final long MOST_BYTES = 128 << 20;

    /** After a table that was not worthwhile, this many records for each of its groups are sent without being combined. */
    private static final int BYPASS_FACTOR = 16;

    /** A table is worthwhile if it takes in at least this many records for each one that it sends. */
    private static final double LEAST_REDUCTION = 1.3;

    private final List<Fold> folds;
    private final int keyFolds;
    private final KeyFormat format;
    private final KeyLookup lookup;
    private final long memory;
    private final Shuffle shuffle;
    private final AccumulatorInput feeder = new AccumulatorInput();
    private final RecordEncoder encoder = new RecordEncoder();
    private GroupTable table;
    private long folded;
    private long toBypass;

    @SuppressWarnings(
            "UnusedVariable") // Writing to this field keeps the JIT from removing the loads that fill the cache.
    private long prefetched;

    /** Computes a row's value, as bytes, for a combiner that has a single fold. */
    @FunctionalInterface
    public interface RowValues {
        /**
         * @param soFar the result so far for the row's group, or null if there is none
         * @return the row's value, or null only if {@code soFar} is not null and the row would not change it
         */
        byte @Nullable [] valueOf(int row, byte @Nullable [] soFar);
    }

    /**
     * @param keyFolds how many of the first folds only pick the representation of a key column, such as 2.5 or 2.50. They can skip a
     *     row whose key is an exact copy of an earlier one
     */
    public Combiner(List<Fold> folds, int keyFolds, KeyFormat format, long memory, Shuffle shuffle) {
        long share = Math.min(memory, MOST_BYTES);
        this.folds = folds;
        this.keyFolds = keyFolds;
        this.format = format;
        this.lookup = new KeyLookup(format, true, share / 4);
        this.memory = share - share / 4;
        this.shuffle = shuffle;
        this.table = new GroupTable(folds);
    }

    /** Adds the rows of a batch to their groups. Each fold has an input, with some or all of those rows. */
    public void add(Vector[] keys, Selection rows, FoldInput[] inputs) throws IOException {
        if (rows.isEmpty()) {
            return;
        } else if (bypasses(rows)) {
            Vector[] results = new Vector[inputs.length];
            Arrays.setAll(results, fold -> inputs[fold].resultsAlone(folds.get(fold), rows));
            sendAlone(keys, rows, GroupTable.partials(results, rows));
            return;
        }
        int oldGroups = table.size();
        int[] groups = lookup.find(table.keys(), keys, rows);
        for (int fold = 0; fold < inputs.length; fold++) {
            FoldInput input = fold < keyFolds ? new FoldInput(inputs[fold].values(), lookup.uncached()) : inputs[fold];
            feeder.feed(table.accumulator(fold), input, groups, rows, false);
        }
        flushIfFull(groups, rows.count(), oldGroups);
    }

    /** Adds the rows of a batch to their groups, for a single fold whose values are costly to compute and seldom change the result. */
    public void add(Vector[] keys, Selection rows, RowValues values) throws IOException {
        if (rows.isEmpty()) {
            return;
        } else if (bypasses(rows)) {
            sendAlone(
                    keys,
                    rows,
                    List.of(new RowByRowColumn((record, out) ->
                            ValueCodec.write(folds.get(0).resultOf(values.valueOf(rows.rows()[record], null)), out))));
            return;
        }
        int oldGroups = table.size();
        int[] groups = lookup.find(table.keys(), keys, rows);
        Accumulator accumulator = table.accumulator(0);
        prefetch(accumulator, groups, rows.count());
        for (int i = 0; i < rows.count(); i++) {
            Object value = values.valueOf(rows.rows()[i], (byte[]) accumulator.result(groups[i]));
            if (value != null) {
                accumulator.add(groups[i], value);
            }
        }
        flushIfFull(groups, rows.count(), oldGroups);
    }

    /** Loads the groups' results into the CPU cache. The loads are independent, so the processor fetches many at once. */
    private void prefetch(Accumulator accumulator, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            prefetched += accumulator.result(groups[i]) instanceof byte[] bytes ? bytes.length : 0;
        }
    }

    private boolean bypasses(Selection rows) {
        boolean bypasses = toBypass > 0;
        toBypass -= bypasses ? rows.count() : 0;
        return bypasses;
    }

    private void sendAlone(Vector[] keys, Selection rows, List<ColumnEncoder> results) throws IOException {
        encoder.encode(
                format.columns(keys, rows), results, rows.count(), (first, records) -> format.send(records, shuffle));
    }

    private void flushIfFull(int[] groups, int count, int oldGroups) throws IOException {
        folded += count;
        if (!table.isOver(Math.min(memory, USUAL_BYTES))) {
            return;
        }
        // The share of a batch's rows that found an earlier group is about the share of all keys that the table holds.
        int repeats = 0;
        for (int i = 0; i < count; i++) {
            repeats += (groups[i] - oldGroups) >>> 31;
        }
        if (table.isOver((long) (memory * Math.min(1, 2.0 * repeats / count)))) {
            toBypass = folded < table.size() * LEAST_REDUCTION ? (long) BYPASS_FACTOR * table.size() : 0;
            flush();
        }
    }

    public void flush() throws IOException {
        table.drain(format, shuffle);
        table = new GroupTable(folds);
        folded = 0;
    }
}
