package dev.weir.connectors.write;

import dev.weir.values.batch.Batch;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.EventBuffer;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;

/** Estimates how many bytes some rows take before they are encoded or compressed. */
public final class ValueSizes {
    private ValueSizes() {}

    /** @param fields how many of the batch's first columns count */
    public static long of(Batch batch, int fields, Selection selection) {
        long size = 0;
        for (int slot = 0; slot < fields; slot++) {
            size += bytesOf(batch.column(slot), selection.rows(), selection.count());
        }
        return size;
    }

    private static long bytesOf(Vector column, int[] rows, int count) {
        long bytes = (long) Long.BYTES * count;
        if (column instanceof TextVector texts) {
            int[] lengths = texts.lengths();
            for (int i = 0; i < count; i++) {
                bytes += lengths[rows[i]];
            }
        } else if (column instanceof DictionaryVector coded && coded.entries() instanceof TextVector texts) {
            int[] lengths = texts.lengths();
            int[] ids = coded.ids();
            for (int i = 0; i < count; i++) {
                bytes += lengths[ids[rows[i]]];
            }
        } else if (!((column instanceof DictionaryVector coded ? coded.entries() : column) instanceof FlatVector)) {
            for (int i = 0; i < count; i++) {
                bytes += EventBuffer.bytesOf(column.content(rows[i]));
            }
        }
        return bytes;
    }
}
