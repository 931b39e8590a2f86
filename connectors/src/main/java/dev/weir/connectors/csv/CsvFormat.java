package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.UserException;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.connectors.input.Compression;
import dev.weir.connectors.write.ColumnText;
import dev.weir.connectors.write.RowWriter;
import dev.weir.connectors.write.TextFormat;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;
import dev.weir.values.batch.Vector;
import dev.weir.values.convert.TextWriter;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Writes CSV that reads back to the same values. By default null is an empty cell, and empty text is two quotes. */
public final class CsvFormat extends TextFormat {
    private static final long serialVersionUID = 1;

    private final int width;
    private final char delimiter;
    private final Options options;

    /** Whether the delimiter is a comma, semicolon, bar or tab. Any other may occur in a number or a date, which then needs quotes. */
    private final boolean usualDelimiter;

    /**
     * How the cells are spelled.
     *
     * @param quotes whether a cell may be put in quotes
     */
    public record Options(char delimiter, boolean header, String nullValue, boolean quotes) implements Serializable {
        public Options {
            if (nullValue
                    .chars()
                    .anyMatch(character ->
                            character == delimiter || character == '"' || Tokenizer.isLineEnd(character))) {
                throw new UserException("needs a `null-value` with no delimiter, quote or line end in it.");
            }
        }

        /** Whether a custom null value or {@code quotes: false} is set, so that each written cell has to be checked. */
        boolean isUnusual() {
            return !nullValue.isEmpty() || !quotes;
        }
    }

    public CsvFormat(List<String> names, Options options, Compression compression) throws IOException {
        super(options.header() ? header(names, options) : "", "", "", compression);
        this.options = options;
        this.width = names.size();
        this.delimiter = options.delimiter();
        this.usualDelimiter = ",;|\t".indexOf(delimiter) >= 0;
    }

    private static String header(List<String> names, Options options) {
        char delimiter = options.delimiter();
        ByteWriter out = new ByteWriter();
        Quoting quoting = new Quoting(delimiter, true);
        for (int i = 0; i < names.size(); i++) {
            // Quotes tell a reader that a number in the header is a name. A year needs none, since readers expect years
            // in headers.
            String name = names.get(i);
            boolean number = CellKind.of(name) == CellKind.NUMBER && !RowsByColumn.isPeriod(name);
            if (!options.quotes()) {
                writeBare(Text.of(name), delimiter, out);
            } else if (number) {
                Quoting.writeQuoted(Text.of(name), out);
            } else {
                quoting.write(Text.of(name), i == 0, out);
            }
            out.writeByte(i == names.size() - 1 ? '\n' : delimiter);
        }
        return out.toText().toString();
    }

    @Override
    protected Function<Batch, RowWriter> records() {
        Quoting quoting = new Quoting(delimiter, width == 1);
        ColumnText[] columns = new ColumnText[width];
        Arrays.setAll(
                columns,
                slot -> new ColumnText(column -> options.isUnusual()
                        ? checked(column, cells(column, slot == 0, quoting))
                        : cells(column, slot == 0, quoting)));
        return batch -> {
            RowWriter[] cells = new RowWriter[width];
            Arrays.setAll(cells, slot -> columns[slot].of(batch.column(slot)));
            return (row, out) -> {
                for (int slot = 0; slot < cells.length; slot++) {
                    cells[slot].write(row, out);
                    out.writeByte(slot == cells.length - 1 ? '\n' : delimiter);
                }
            };
        };
    }

    /**
     * Wraps a cell writer to apply {@code null-value} and {@code quotes: false}, and to refuse values that would not read back.
     *
     * @param usual writes a cell with the default options: quoted where needed, and null as nothing
     */
    private RowWriter checked(Vector column, RowWriter usual) {
        Text nullValue = Text.of(options.nullValue());
        return (row, out) -> {
            int start = out.size();
            usual.write(row, out);
            if (out.size() == start) {
                out.write(nullValue);
                return;
            }
            boolean isQuoted = out.array()[start] == '"';
            Text cell = isQuoted
                    ? TextWriter.toText(requireNonNull(column.value(row)))
                    : new Text(out.array(), start, out.size() - start);
            if (cell.equals(nullValue)) {
                throw new UserException(Values.describe(cell)
                        + " would be written as a null is. Set `null-value` to a text that no value has.");
            } else if (isQuoted && !options.quotes()) {
                out.truncate(start);
                writeBare(cell, delimiter, out);
            }
        };
    }

    private static void writeBare(Text cell, char delimiter, ByteWriter out) {
        for (int i = cell.offset(); i < cell.offset() + cell.length(); i++) {
            if (cell.bytes()[i] == delimiter || Tokenizer.isLineEnd(cell.bytes()[i])) {
                throw new UserException(Values.describe(cell)
                        + " holds the delimiter or a line end, and cannot be written with `quotes: false`.");
            }
        }
        out.write(cell);
    }

    private RowWriter cells(Vector column, boolean isFirst, Quoting quoting) {
        if (column instanceof LongVector longs && usualDelimiter) {
            RowWriter values = RowWriter.of(longs);
            return longs.nulls() == null
                    ? values
                    : (row, out) -> {
                        if (!longs.isNull(row)) {
                            values.write(row, out);
                        }
                    };
        } else if (column instanceof TextVector texts) {
            return (row, out) -> {
                if (!texts.isNull(row)) {
                    int start = texts.starts()[row];
                    quoting.write(texts.arrays()[row], start, start + texts.lengths()[row], isFirst, out);
                }
            };
        }
        return (row, out) -> {
            Object content = column.content(row);
            if (usualDelimiter && (content instanceof Number || content instanceof LocalDate)) {
                TextWriter.write(content, out);
            } else if (content != null && !RawJson.isAbsent(content)) {
                quoting.write(TextWriter.toText(content), isFirst && content instanceof Text, out);
            }
        };
    }
}
