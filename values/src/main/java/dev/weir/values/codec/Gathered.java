package dev.weir.values.codec;

import dev.weir.api.value.RawJson;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;

/**
 * The selected rows of a column, with dictionaries and constants resolved to rows of a plain vector.
 *
 * @param rows for each selected record, its row in {@code values}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Gathered(Vector values, int[] rows) {
    public static Gathered of(Vector column, Selection selection) {
        int[] rows = selection.rows();
        Vector values = column;
        if (column instanceof DictionaryVector dictionary) {
            int[] ids = dictionary.ids();
            int[] entries = new int[selection.count()];
            for (int i = 0; i < entries.length; i++) {
                entries[i] = ids[rows[i]];
            }
            rows = entries;
            values = dictionary.entries();
        }
        if (values instanceof ConstantVector) {
            VectorBuilder one = new VectorBuilder(1);
            one.set(0, values.content(0));
            Vector built = one.build();
            byte mark = RawJson.isAbsent(values.content(0)) ? FlatVector.ABSENT : FlatVector.NULL;
            return new Gathered(
                    built instanceof ConstantVector
                            ? new LongVector(LongVector.Kind.NUMBER, new long[1], new byte[] {mark})
                            : built,
                    new int[selection.count()]);
        }
        return new Gathered(values, rows);
    }

    /** Adds {@code times} the length of each record's text to the record's entry in {@code room}. */
    public static void addLengths(TextVector texts, int[] rows, int times, int first, int count, int[] room) {
        int[] lengths = texts.lengths();
        byte[] nulls = texts.nulls();
        for (int i = 0; i < count; i++) {
            int row = rows[first + i];
            room[i] += nulls != null && nulls[row] != 0 ? 0 : times * lengths[row];
        }
    }
}
