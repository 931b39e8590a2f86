package dev.weir.connectors.json;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.ConstantVector;
import dev.weir.values.batch.Vector;
import org.jspecify.annotations.Nullable;

/** Gathers the top-level members of JSON objects, which all lie in one array, into the columns of a batch. */
final class Members {
    private static final int FIRST_CAPACITY = 4;

    private final @Nullable MemberColumn[] columns;

    /** How many values each column had in the last batch, which is used to size the next batch's columns. */
    private final int[] lastCounts;

    /** The columns that the current row has added to. */
    private final int[] added;

    private int addedCount;
    private byte[] bytes = {};
    private int row;

    Members(int width) {
        columns = new MemberColumn[width];
        lastCounts = new int[width];
        added = new int[width];
    }

    /** Starts a row, which comes after those so far. */
    void start(byte[] array, int nextRow) {
        if (bytes != array) {
            bytes = array;
        }
        row = nextRow;
        addedCount = 0;
    }

    /** Adds a member as a range of validated JSON. An object or an array must be fit to be copied to the output unchanged. */
    void add(int member, int start, int end) {
        column(member).add(row, ByteRange.of(start, end));
    }

    void addBuilt(int member, @Nullable Object value) {
        column(member).addBuilt(row, value);
    }

    private MemberColumn column(int member) {
        added[addedCount++] = member;
        MemberColumn column = columns[member];
        return column == null ? newColumn(member) : column;
    }

    private MemberColumn newColumn(int member) {
        MemberColumn column = new MemberColumn(bytes, FIRST_CAPACITY + lastCounts[member] + lastCounts[member] / 8);
        columns[member] = column;
        return column;
    }

    /** Takes back what the current row has added. */
    void undo() {
        while (addedCount > 0) {
            int member = added[--addedCount];
            MemberColumn column = requireNonNull(columns[member]);
            column.removeLast();
            columns[member] = column.count() == 0 ? null : column;
        }
    }

    /** Returns the gathered columns as a batch of this size, and resets this object for the next batch. */
    Vector[] take(int size) {
        Vector[] taken = new Vector[columns.length];
        for (int member = 0; member < columns.length; member++) {
            MemberColumn column = columns[member];
            if (column != null) {
                column.end(size);
            }
            taken[member] = column == null ? ConstantVector.ABSENT : column;
            lastCounts[member] = column == null ? 0 : column.count();
            columns[member] = null;
        }
        addedCount = 0;
        return taken;
    }
}
