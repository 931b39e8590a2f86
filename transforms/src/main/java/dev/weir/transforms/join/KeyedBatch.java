package dev.weir.transforms.join;

import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.FoldInput;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import java.util.List;

/**
 * The join keys of a batch.
 *
 * @param rows the rows that have no error and no null in their key
 */
record KeyedBatch(Vector[] columns, Selection rows) {
    /** A part of a row's key is evaluated only if the parts before it are not null. */
    static KeyedBatch evaluate(List<Node> parts, Batch batch, RowErrors errors) {
        Vector[] columns = new Vector[parts.size()];
        Selection rows = batch.selection();
        for (int i = 0; i < columns.length; i++) {
            columns[i] = parts.get(i).evaluate(batch.select(rows), errors).decoded();
            rows = FoldInput.withValues(columns[i], errors.survivors(rows));
        }
        return new KeyedBatch(columns, rows);
    }
}
