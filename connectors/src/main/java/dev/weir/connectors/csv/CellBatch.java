package dev.weir.connectors.csv;

import dev.weir.api.BadRecordException;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.Batch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of the cells of some rows, which all lie in one of a window's arrays. The reader gathers rows here, and then reads them
 * column by column. It is cleared and used again for each batch.
 */
final class CellBatch {
    private static final int FIRST_ROWS = 16;

    /** Extra length for the arrays of bounds. Arrays whose length is a power of two would compete for the same CPU cache sets. */
    private static final int STAGGER = 8;

    private final CsvScanner scanner;
    private final boolean quotes;

    /** The positions in a row of the cells that some column reads. */
    private final int[] wanted;

    private final int mostRows;
    private byte[] bytes = {};
    private int count;
    private long generation;

    /** For each of the wanted cells, its {@link ByteRange} in every row. */
    private final long[][] bounds;

    private long[] lines = {};
    private long[] offsets = {};
    private boolean[] escapes = {};
    private @Nullable BadRecordException @Nullable [] rejects;
    private byte @Nullable [][] arrays;
    private long[] scratch = {};

    CellBatch(CsvScanner scanner, int width, int[] wanted, int mostRows) {
        this.scanner = scanner;
        this.quotes = scanner.readsQuotes();
        this.wanted = wanted;
        this.bounds = new long[width][0];
        this.mostRows = Math.min(mostRows, Batch.MOST_BYTES / Long.BYTES / Math.max(1, wanted.length));
    }

    /** Whether the scanner's current row can be added: the batch is empty, or is not full and lies in the same byte array. */
    boolean hasRoom() {
        return count == 0 || (count < mostRows && bytes == scanner.bytes());
    }

    /** Adds the scanner's current row. The caller has checked that the row has enough cells. */
    void add() {
        int row = addLine();
        long[] found = scanner.bounds();
        for (int cell : wanted) {
            bounds[cell][row] = found[cell];
        }
    }

    /** Adds the scanner's row with every cell empty, however many it has. */
    void addBlank() {
        int row = addLine();
        for (int cell : wanted) {
            bounds[cell][row] = ByteRange.of(scanner.lineEnd(), scanner.lineEnd());
        }
    }

    private int addLine() {
        if (count == 0) {
            bytes = scanner.bytes();
        }
        if (count == offsets.length) {
            grow();
        }
        lines[count] = ByteRange.of(scanner.lineStart(), scanner.lineEnd());
        offsets[count] = scanner.offset();
        escapes[count] = scanner.hasEscapes();
        return count++;
    }

    private void grow() {
        int rows = Math.min(mostRows, Math.max(FIRST_ROWS, 2 * count));
        for (int cell : wanted) {
            bounds[cell] = Arrays.copyOf(bounds[cell], rows + STAGGER);
        }
        lines = Arrays.copyOf(lines, rows);
        offsets = Arrays.copyOf(offsets, rows);
        escapes = Arrays.copyOf(escapes, rows);
        scratch = new long[rows];
    }

    void clear() {
        count = 0;
        rejects = null;
        arrays = null;
        generation++;
    }

    /** A number that changes whenever the rows are cleared. */
    long generation() {
        return generation;
    }

    int count() {
        return count;
    }

    byte[] bytes() {
        return bytes;
    }

    /** A cell's {@link ByteRange} in each row, with its quotes. The array is longer than the batch. */
    long[] bounds(int cell) {
        return bounds[cell];
    }

    /** A cell's bounds without its quotes. */
    long unquoted(long cell) {
        return bytes[ByteRange.start(cell)] == '"' && quotes
                ? ByteRange.of(ByteRange.start(cell) + 1, ByteRange.end(cell) - 1)
                : cell;
    }

    /** Whether the cell has no bytes, not even quotes. */
    boolean isEmpty(int row, int cell) {
        long whole = bounds[cell][row];
        return ByteRange.start(whole) == ByteRange.end(whole);
    }

    boolean isQuoted(int row, int cell) {
        return unquoted(bounds[cell][row]) != bounds[cell][row];
    }

    /** Whether some cell of the row has an escape or a doubled quote, so that its text differs from its bytes. */
    boolean hasEscapes(int row) {
        return escapes[row];
    }

    /** A cell's text, without its quotes and escapes. */
    Text text(int row, int cell) {
        return scanner.text(bytes, bounds[cell][row], escapes[row]);
    }

    /** Returns the batch's byte array repeated once for each row, as a text vector needs it. All text columns share the result. */
    byte[][] arrays() {
        if (arrays == null) {
            arrays = new byte[count][];
            Arrays.fill(arrays, bytes);
        }
        return arrays;
    }

    /** Returns a reusable array for the values of a column that is validated but not kept. */
    long[] scratch() {
        return scratch;
    }

    /** The {@link ByteRange} of a whole row. */
    long line(int row) {
        return lines[row];
    }

    long offset(int row) {
        return offsets[row];
    }

    /** A new array of the rows' offsets in the file. */
    long[] offsets() {
        return Arrays.copyOf(offsets, count);
    }

    void reject(int row, BadRecordException reason) {
        rejects = rejects == null ? new BadRecordException[count] : rejects;
        rejects[row] = reason;
    }

    boolean hasRejects() {
        return rejects != null;
    }

    /** Why the row is rejected, or null if it is not. */
    @Nullable
    BadRecordException rejection(int row) {
        return rejects == null ? null : rejects[row];
    }
}
