package dev.weir.transforms.table;

import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;

/** The values that a batch has for one fold, and the rows that the fold takes them from. */
public record FoldInput(Vector values, Selection rows) {
    /** Returns the subset of the rows in which the vector is not null. */
    public static Selection withValues(Vector values, Selection rows) {
        return hasNoNulls(values) ? rows : rows.filter(row -> !values.isNull(row));
    }

    /** Whether the vector is known to have no nulls without a scan of its rows. False does not mean that it has any. */
    static boolean hasNoNulls(Vector values) {
        if (values instanceof DictionaryVector dictionary) {
            return hasNoNulls(dictionary.entries());
        }
        return values instanceof FlatVector flat
                ? flat.nulls() == null
                : values instanceof ConstantVector && !values.isNull(0);
    }

    /**
     * Returns, for each row of a batch, the fold's result for a group of that row alone. A null result may be marked as absent instead.
     *
     * @param all the batch's selected rows, which include this input's rows
     */
    Vector resultsAlone(Fold fold, Selection all) {
        int size = all.rows()[all.count() - 1] + 1;
        Vector entries = values instanceof DictionaryVector dictionary ? dictionary.entries() : values;
        boolean isOwnResult = entries instanceof LongVector || entries instanceof TextVector;
        if (fold != Fold.COUNT && isOwnResult && rows.count() == all.count()) {
            return values;
        }
        Selection present = withValues(values, rows);
        if (fold == Fold.COUNT) {
            long[] counts = new long[size];
            for (int i = 0; i < present.count(); i++) {
                counts[present.rows()[i]] = 1;
            }
            return new LongVector(LongVector.Kind.NUMBER, counts, null);
        }
        VectorBuilder results = new VectorBuilder(size);
        for (int i = 0; i < present.count(); i++) {
            int row = present.rows()[i];
            if (isOwnResult) {
                results.copy(row, values, row);
            } else {
                results.set(row, fold.resultOf(values.value(row)));
            }
        }
        Selection missing = all.without(present);
        for (int i = 0; i < missing.count(); i++) {
            results.setNull(missing.rows()[i]);
        }
        return results.build();
    }
}
