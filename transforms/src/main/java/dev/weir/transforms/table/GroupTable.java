package dev.weir.transforms.table;

import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordEncoder;
import dev.weir.values.codec.RowByRowColumn;
import dev.weir.values.codec.ValueCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The groups that are held in memory: their keys, and an accumulator for each fold. Its owner watches its size and drains it. */
final class GroupTable {
    private final KeyTable keys = new KeyTable();
    private final Accumulator[] accumulators;
    private int capacity;

    GroupTable(List<Fold> folds) {
        this.accumulators = folds.stream().map(Fold::accumulator).toArray(Accumulator[]::new);
    }

    /** Groups are numbered in the order in which their keys are added here. */
    KeyTable keys() {
        return keys;
    }

    int size() {
        return keys.size();
    }

    /** A fold's accumulator, with room for every key so far. */
    Accumulator accumulator(int fold) {
        if (capacity < size()) {
            capacity = Math.max(size(), capacity + capacity / 2);
            for (Accumulator accumulator : accumulators) {
                accumulator.grow(capacity);
            }
        }
        return accumulators[fold];
    }

    long bytes() {
        long bytes = keys.bytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.bytes();
        }
        return bytes;
    }

    /** Whether the table has more than one group and takes more than {@code memory} bytes. */
    boolean isOver(long memory) {
        return size() > 1 && bytes() > memory;
    }

    /** Returns how many groups' results to put in one batch, so that it stays within the row limit and about within the byte limit. */
    int groupsInBatch(int mostRows) {
        return (int) Math.max(1, Math.min(mostRows, (long) Batch.MOST_BYTES * size() / bytes()));
    }

    /** Returns a vector for each fold, with the results of {@code count} groups starting at {@code first}. */
    Vector[] results(int first, int count) {
        Vector[] results = new Vector[accumulators.length];
        Arrays.setAll(results, fold -> results(accumulators[fold], first, count));
        return results;
    }

    private static Vector results(Accumulator accumulator, int first, int count) {
        VectorBuilder results = new VectorBuilder(count);
        for (int row = 0; row < count; row++) {
            accumulator.copyResult(first + row, results, row);
        }
        return results.build();
    }

    /** Sends each group's key and its results so far. */
    void drain(KeyFormat format, Shuffle out) throws IOException {
        RecordEncoder encoder = new RecordEncoder();
        int step = groupsInBatch(TaskContext.DEFAULT_BATCH_ROWS);
        for (int first = 0; first < size(); first += step) {
            int base = first;
            int count = Math.min(step, size() - first);
            encoder.encode(
                    List.of(new RowByRowColumn((record, key) -> keys.copyKey(base + record, key))),
                    partials(results(first, count), Selection.first(count)),
                    count,
                    (from, records) -> format.send(records, out));
        }
    }

    /** Returns an encoder for each fold's results of the selected groups. */
    static List<ColumnEncoder> partials(Vector[] results, Selection groups) {
        List<ColumnEncoder> columns = new ArrayList<>();
        for (Vector result : results) {
            columns.add(ValueCodec.column(result, groups));
        }
        return columns;
    }
}
