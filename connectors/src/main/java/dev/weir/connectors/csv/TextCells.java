package dev.weir.connectors.csv;

import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.DictionaryVector;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Builds the vectors of a text column: dictionary-encoded while it has only a few short values, and otherwise slices of the file's bytes.
 */
final class TextCells {
    private static final int MOST_ENTRIES = 256;

    private final int cell;

    /** The dictionary of the column's values, or null once it has had too many values or one that is too long. */
    private @Nullable CellDictionary repeats;

    private Vector entries = ConstantVector.NULL;
    private int entryCount;

    /** @param columns the number of columns in the source, which limits the size of this column's dictionary */
    TextCells(int cell, int columns) {
        this.cell = cell;
        this.repeats = new CellDictionary(MOST_ENTRIES, columns);
    }

    Vector vector(CellBatch cells, ColumnReader column) {
        int[] ids = new int[cells.count()];
        CellDictionary known = repeats;
        if (known == null || !findEntries(cells, column, known, ids)) {
            repeats = null;
            return slices(cells, ids, column.listedNulls(cells));
        }
        if (entryCount < known.count()) {
            entryCount = known.count();
            VectorBuilder grown = new VectorBuilder(entryCount);
            for (int entry = 0; entry < entryCount; entry++) {
                grown.set(entry, known.value(entry));
            }
            entries = grown.build();
        }
        return new DictionaryVector(entries, entryCount, ids);
    }

    /** Fills {@code ids} with each row's dictionary entry, adding new ones. Returns false if some cell could not be added. */
    private boolean findEntries(CellBatch cells, ColumnReader column, CellDictionary known, int[] ids) {
        for (int row = findKnown(cells, known, 0, ids); row < ids.length; row = findKnown(cells, known, row + 1, ids)) {
            Text text = column.isNull(cells, row) ? null : cells.text(row, cell);
            ids[row] = known.add(cells.bytes(), cells.bounds(cell)[row], text);
            if (ids[row] == CellDictionary.UNKNOWN) {
                return false;
            }
        }
        return true;
    }

    /**
     * Fills {@code ids} from the row {@code from} on, and returns the first row whose cell is not in the dictionary, or the number of rows.
     */
    private int findKnown(CellBatch cells, CellDictionary known, int from, int[] ids) {
        byte[] bytes = cells.bytes();
        long[] bounds = cells.bounds(cell);
        int row = from;
        while (row < ids.length && (ids[row] = known.find(bytes, bounds[row])) != CellDictionary.UNKNOWN) {
            row++;
        }
        return row;
    }

    @SuppressWarnings("ReferenceEquality") // The shared array is copied before the first change.
    private Vector slices(CellBatch cells, int[] starts, byte @Nullable [] listedNulls) {
        int[] lengths = new int[starts.length];
        byte[][] arrays = cells.arrays();
        long[] bounds = cells.bounds(cell);
        byte[] nulls = listedNulls;
        for (int row = 0; row < starts.length; row++) {
            long content = cells.unquoted(bounds[row]);
            starts[row] = ByteRange.start(content);
            lengths[row] = ByteRange.end(content) - ByteRange.start(content);
            if (lengths[row] == 0 && cells.isEmpty(row, cell)) {
                nulls = nulls == null ? new byte[starts.length] : nulls;
                nulls[row] = FlatVector.NULL;
            } else if (cells.hasEscapes(row)) {
                Text text = cells.text(row, cell);
                arrays = arrays == cells.arrays() ? arrays.clone() : arrays;
                arrays[row] = text.bytes();
                starts[row] = text.offset();
                lengths[row] = text.length();
            }
        }
        return new TextVector(arrays, starts, lengths, nulls);
    }
}
