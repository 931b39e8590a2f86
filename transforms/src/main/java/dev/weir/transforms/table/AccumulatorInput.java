package dev.weir.transforms.table;

import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;

/** Feeds vectors to accumulators. It drops the nulls, and resolves a dictionary's rows to its entries. */
final class AccumulatorInput {
    private int[] keptGroups = {};
    private int[] keptRows = {};

    /**
     * @param groups the group of each of the batch's rows, by its position in {@code all}
     * @param all the batch's selected rows, which include the input's rows
     * @param arePartial whether the values are partial results to merge, and not raw values to add
     */
    void feed(Accumulator accumulator, FoldInput input, int[] groups, Selection all, boolean arePartial) {
        Vector values = input.values();
        int[] rows = input.rows().rows();
        int count = input.rows().count();
        if (keptRows.length < all.count()) {
            keptGroups = new int[all.count()];
            keptRows = new int[all.count()];
        }
        int[] own = count == all.count() ? groups : groupsOf(input.rows(), groups, all);
        if (values instanceof DictionaryVector dictionary) {
            gather(dictionary.ids(), rows, count, keptRows);
            rows = keptRows;
            values = dictionary.entries();
        }
        if (!FoldInput.hasNoNulls(values)) {
            count = dropNulls(values, own, rows, count);
            own = keptGroups;
            rows = keptRows;
        }
        if (count > 0 && arePartial) {
            accumulator.merge(own, values, rows, count);
        } else if (count > 0) {
            accumulator.add(own, values, rows, count);
        }
    }

    private int[] groupsOf(Selection some, int[] groups, Selection all) {
        if (all.isDense()) {
            gather(groups, some.rows(), some.count(), keptGroups);
            return keptGroups;
        }
        for (int i = 0, position = 0; i < some.count(); position++) {
            keptGroups[i] = groups[position];
            i += all.rows()[position] == some.rows()[i] ? 1 : 0;
        }
        return keptGroups;
    }

    private static void gather(int[] source, int[] indexes, int count, int[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = source[indexes[i]];
        }
    }

    private int dropNulls(Vector values, int[] groups, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            keptGroups[kept] = groups[i];
            keptRows[kept] = row;
            kept += values.isNull(row) ? 0 : 1;
        }
        return kept;
    }
}
