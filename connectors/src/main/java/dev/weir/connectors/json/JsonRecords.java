package dev.weir.connectors.json;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.connectors.write.ColumnText;
import dev.weir.connectors.write.RowWriter;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of one batch as JSON objects. The members that only some rows of a JSON source have are first sorted by row, so
 * that a record costs what it holds, however many keys the other records have.
 */
final class JsonRecords implements RowWriter {
    private final Text[] keys;
    private final boolean isInArray;

    /** The slots of the columns that are not sparse, in order. {@link #writers} has the writer of each. */
    private final int[] slots;

    private final RowWriter[] writers;
    private int count;

    /** By slot, the columns that only some rows have. */
    private final @Nullable MemberColumn[] sparse;

    /** Where each row's values start in {@link #values}. It is empty if no column is sparse. */
    private int[] starts = {};

    /** The slot of each sparse value in the high half, and its index in the column in the low half. */
    private long[] values = {};

    /** @param keys each field's name as JSON, with a comma before it and a colon after it */
    JsonRecords(Batch batch, Text[] keys, ColumnText[] columns, boolean isInArray) {
        this.keys = keys;
        this.isInArray = isInArray;
        this.slots = new int[keys.length];
        this.writers = new RowWriter[keys.length];
        this.sparse = new MemberColumn[keys.length];
        int sparseValues = 0;
        for (int slot = 0; slot < keys.length; slot++) {
            Vector column = batch.undecoded(slot);
            if (column instanceof MemberColumn member && !member.isInEveryRow()) {
                sparse[slot] = member;
                sparseValues += member.count();
            } else if (column != ConstantVector.ABSENT) {
                slots[count] = slot;
                writers[count++] = column instanceof MemberColumn member
                        ? copier(keys[slot], member)
                        : columns[slot].of(column.decoded());
            }
        }
        if (sparseValues > 0) {
            sortByRow(batch.size(), sparseValues);
        }
    }

    private static RowWriter copier(Text key, MemberColumn column) {
        return (row, out) -> {
            out.write(key);
            column.write(row, out);
        };
    }

    private void sortByRow(int rows, int total) {
        starts = new int[rows + 1];
        values = new long[total];
        for (MemberColumn column : sparse) {
            for (int index = 0; column != null && index < column.count(); index++) {
                starts[column.row(index)]++;
            }
        }
        for (int row = 1; row <= rows; row++) {
            starts[row] += starts[row - 1];
        }
        // Fill each row's range from its end, so that starts[row] finishes at the range's start.
        for (int slot = sparse.length - 1; slot >= 0; slot--) {
            MemberColumn column = sparse[slot];
            for (int index = 0; column != null && index < column.count(); index++) {
                values[--starts[column.row(index)]] = (long) slot << Integer.SIZE | index;
            }
        }
    }

    @Override
    public void write(int row, ByteWriter out) {
        int start = out.size();
        for (int next = starts.length == 0 ? 0 : writeUpToLastSparse(row, out); next < count; next++) {
            writers[next].write(row, out);
        }
        // The comma before the first key becomes the opening brace.
        if (out.size() == start) {
            out.writeByte(',');
        }
        out.array()[start] = '{';
        out.writeByte('}');
        if (!isInArray) {
            out.writeByte('\n');
        }
    }

    /** Writes a row's members up to its last sparse one, and returns the index of the next of the {@link #writers} to call. */
    private int writeUpToLastSparse(int row, ByteWriter out) {
        int next = 0;
        for (int i = starts[row]; i < starts[row + 1]; i++) {
            int slot = (int) (values[i] >>> Integer.SIZE);
            while (next < count && slots[next] < slot) {
                writers[next++].write(row, out);
            }
            out.write(keys[slot]);
            requireNonNull(sparse[slot]).write((int) values[i], out);
        }
        return next;
    }
}
