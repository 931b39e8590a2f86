package dev.weir.transforms.group;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.Expression;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Logic;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.ResultBuffer;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Computes a pivot with many values at the same cost per record as a pivot with few. It groups by the keys and by the number of the
 * column's value, and each such group is a cell. A record thus updates only the measures of its own cell. The shuffle puts a key's cells
 * next to each other, and the reducer spreads them over the output fields.
 *
 * @param measures the pivot's keys, the value's number as one more key, and the measures of one cell
 * @param fields for each value's number, which of the pivot's new fields it fills
 * @param schema the input's schema with one more slot, which holds the value's number
 */
record PivotCells(Measures measures, int[] fields, Schema schema) implements Serializable {
    /** With no more values than this, it is faster to give each field measures of its own. */
    private static final int FEW_VALUES = 4;

    /**
     * Plans the cells. Returns empty if the pivot has few values, or if its fields do not each have their own value and measures.
     *
     * @param fields for each value's number, which of the pivot's new fields it fills
     */
    static Optional<PivotCells> plan(Grouping grouping, Expression aggregate, int[] fields, Schema input) {
        if (fields.length <= FEW_VALUES) {
            return Optional.empty();
        }
        Node number = new Node.Slot(input.size());
        Measures cell = grouping.measuresOf(aggregate, new Logic.Not(new Logic.IsNull(number)));
        int keys = cell.keys();
        if (grouping.measures().list().size()
                != keys + fields.length * (cell.list().size() - keys)) {
            return Optional.empty();
        }
        List<Measure> list = new ArrayList<>(cell.list());
        list.add(keys, new Measure(Measure.Kind.ANY, number, null));
        return Optional.of(
                new PivotCells(new Measures(keys + 1, list), fields, input.with(new Field("\0value", Type.LONG))));
    }

    private int keys() {
        return measures.keys() - 1;
    }

    Exchange exchange() {
        return keys() == 0 ? Exchange.SINGLE : Exchange.SORTED;
    }

    /** Creates the sender that aggregates cells before the shuffle. Its batches must have passed through {@link #extend}. */
    BatchSender sender(TaskContext task, Shuffle shuffle) {
        return measures.sender(new KeyFormat(keys()), task, shuffle);
    }

    /** @param numbers the number of each row's value, or null for a value that has no field */
    Batch extend(Batch input, Vector numbers) {
        @Nullable Vector[] columns = input.columns(schema.size());
        columns[schema.size() - 1] = numbers;
        return input.with(schema.shape(), columns);
    }

    /**
     * Merges the shuffled cells, and adds one row of results to {@code out} for each key.
     *
     * @param wide the measures of all the output fields, which give the layout of those rows
     */
    void receive(Records records, Measures wide, ResultBuffer out) throws IOException {
        Spreader spreader = new Spreader(this, wide.ofNothing(), out);
        new SortedMerge(measures, spreader::add).run(records);
        spreader.finishKey();
        out.flush();
    }

    /** Combines the consecutive cells of each key into one row of results. */
    private static final class Spreader {
        private final PivotCells cells;
        private final @Nullable Object[] empty;
        private final ResultBuffer out;
        private final ByteWriter currentKey = new ByteWriter();
        private final ByteWriter key = new ByteWriter();
        private @Nullable Object @Nullable [] current;

        Spreader(PivotCells cells, @Nullable Object[] empty, ResultBuffer out) {
            this.cells = cells;
            this.empty = empty;
            this.out = out;
            // With no keys there is one record, even for no input.
            this.current = cells.keys() == 0 ? empty.clone() : null;
        }

        void add(@Nullable Object[] cell) throws IOException {
            int keys = cells.keys();
            key.clear();
            for (int i = 0; i < keys; i++) {
                KeyCodec.write(cell[i], false, key);
            }
            @Nullable Object[] results = current;
            if (results == null || key.compareTo(currentKey) != 0) {
                finishKey();
                results = empty.clone();
                current = results;
                currentKey.clear();
                currentKey.write(key);
            }
            for (int i = 0; i < keys; i++) {
                results[i] = cells.measures.list().get(i).fold().merge(results[i], cell[i]);
            }
            if (cell[keys] instanceof Long number) {
                int each = cell.length - keys - 1;
                System.arraycopy(cell, keys + 1, results, keys + cells.fields[number.intValue()] * each, each);
            }
        }

        void finishKey() throws IOException {
            if (current != null) {
                out.add(current);
            }
        }
    }
}
