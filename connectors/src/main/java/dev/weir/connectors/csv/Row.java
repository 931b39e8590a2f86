package dev.weir.connectors.csv;

import dev.weir.api.Limits;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A row as strings, for the heuristics that tell data from other lines. The reader never builds one for an ordinary row.
 *
 * @param cells the text of the cells, with the spaces around unquoted cells removed
 * @param quoted which of the cells have quotes
 * @param line the whole row, as the file has it
 * @param offset where the row starts in the file
 * @param end where the next row starts
 * @param padded whether a space follows every delimiter
 */
record Row(List<String> cells, BitSet quoted, String line, long offset, long end, boolean malformed, boolean padded) {
    /** The row that the scanner has just found. */
    static Row of(CsvScanner scanner) {
        List<String> cells = new ArrayList<>();
        BitSet quoted = new BitSet();
        boolean padded = scanner.count() > 1;
        for (int cell = 0; cell < Math.min(scanner.count(), Limits.FIELDS + 1); cell++) {
            String content = scanner.text(cell).toString();
            quoted.set(cell, scanner.isQuoted(cell));
            padded &= cell == 0 || (!quoted.get(cell) && content.startsWith(" "));
            cells.add(quoted.get(cell) ? content : content.strip());
        }
        return new Row(
                cells,
                quoted,
                scanner.line().toString(),
                scanner.offset(),
                scanner.nextOffset(),
                scanner.isMalformed(),
                padded);
    }

    /** Parses a line that was read from the given offset in the file. */
    static Row of(Text line, long offset, CsvDialect dialect) throws IOException {
        CsvScanner scanner = new CsvScanner(ByteWindow.of(line), dialect.inFile(dialect.quotes(), "", 0));
        scanner.next();
        Row row = of(scanner);
        return new Row(row.cells, row.quoted, row.line, offset, offset + row.end, row.malformed, row.padded);
    }

    int width() {
        return cells.size();
    }

    /** The cell, or empty text if the row is too short to have it. */
    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    boolean isBlank() {
        return cells.stream().allMatch(String::isBlank);
    }

    CellKind kind(int column) {
        return CellKind.of(cell(column));
    }

    /** Whether any cell is a number, a date or the like. */
    boolean hasValue() {
        return cells.stream().anyMatch(cell -> CellKind.of(cell).isValue());
    }

    /** Returns the row in the form in which error messages quote it. */
    String shown() {
        return Values.describe(Text.of(line));
    }
}
