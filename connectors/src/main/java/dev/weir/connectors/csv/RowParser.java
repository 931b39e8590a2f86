package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads texts that each hold one row of CSV into columns, for {@code parse-csv}, and widens its guesses as it goes. */
final class RowParser {
    private final ParseCsv.Cells cells;
    private final Readings readings;
    private final int knownColumns;
    private final List<ParsedColumn> columns = new ArrayList<>();
    private final List<VectorBuilder> values = new ArrayList<>();
    private @Nullable CsvScanner scanner;
    private int size;

    RowParser(ParseCsv.Cells cells, List<ColumnGuess> known) {
        this.cells = cells;
        this.readings = new Readings(cells.options(), '\0');
        this.knownColumns = known.size();
        known.forEach(guess -> addColumn(guess, knownColumns));
    }

    private void addColumn(ColumnGuess guess, int width) {
        String name = cells.name(columns.size());
        Type type = cells.options().declared().get(name);
        Field declared = type == null ? null : new Field(name, type);
        columns.add(new ParsedColumn(declared, guess, cells.options(), readings, cells.zone(), width));
        values.add(new VectorBuilder(size));
    }

    /** Starts a batch of {@code rows} rows, whose texts the window holds. */
    void begin(ByteWindow window, int rows) {
        scanner = new CsvScanner(window, cells.options().given());
        size = rows;
        values.replaceAll(unused -> new VectorBuilder(rows));
    }

    /** @param window the batch's window, already narrowed to {@code content} if that is text */
    void parse(int row, @Nullable Object content, ByteWindow window) {
        CsvScanner line = requireNonNull(scanner);
        int count = content == null ? 0 : split(content, line, window);
        // The declared columns come first, so that a rejected row widens no guess.
        for (int cell = 0; cell < Math.min(count, columns.size()); cell++) {
            if (columns.get(cell).isDeclared()) {
                columns.get(cell).read(line, cell, values.get(cell), row);
            }
        }
        while (columns.size() < count) {
            addColumn(ColumnGuess.NOTHING, count);
        }
        for (int cell = 0; cell < columns.size(); cell++) {
            if (cell >= count) {
                values.get(cell).setNull(row);
            } else if (!columns.get(cell).isDeclared()) {
                columns.get(cell).read(line, cell, values.get(cell), row);
            }
        }
    }

    /** Scans the content as one row of CSV, and returns its number of cells. */
    private int split(Object content, CsvScanner line, ByteWindow window) {
        if (!(content instanceof Text text)) {
            throw new BadRecordException("type", Values.describe(content) + " is not text");
        }
        try {
            int count = line.next() ? line.count() : 0;
            if (window.hasMore() || count > Limits.FIELDS) {
                throw new BadRecordException("cells", Values.describe(text) + " is not one row of CSV");
            } else if (count > 0) {
                line.requireCells(
                        cells.names().isEmpty() ? count : cells.names().size(), 0, "header");
            }
            return count;
        } catch (UserException | IOException e) {
            throw new BadRecordException("quote", "a quote in " + Values.describe(text) + " is never closed");
        }
    }

    /** Whether any row so far had more cells, or a wider type, than was known at first. */
    boolean hasChanged() {
        return columns.size() > knownColumns || columns.stream().anyMatch(ParsedColumn::hasChanged);
    }

    Vector[] take() {
        return values.stream().map(VectorBuilder::build).toArray(Vector[]::new);
    }

    List<ColumnGuess> guesses() {
        return columns.stream().map(ParsedColumn::guess).toList();
    }
}
