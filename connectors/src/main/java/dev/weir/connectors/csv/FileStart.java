package dev.weir.connectors.csv;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one file's first rows say about it. Every task works this out again from the same bytes.
 *
 * @param titles the rows above the header that were recognised as a title
 * @param header a list with the header row, or an empty list if the file has none
 * @param rows the first rows of data, including blank ones
 * @param columns the same rows, by column
 * @param declared the columns whose declared type rejects a row with text there
 * @param whole whether the rows are all that the file has
 */
record FileStart(
        CsvLayout layout,
        List<Row> titles,
        List<Row> header,
        List<Row> rows,
        RowsByColumn columns,
        BitSet declared,
        boolean whole) {
    /** @throws UserException if the start of the file can be read in two ways, or not at all */
    static FileStart of(FirstRows.Input input, CsvOptions options) throws IOException {
        FirstRows first = Delimiters.choose(input, options);
        if (first.rows().stream().allMatch(Row::isBlank)) {
            return empty(first, options);
        }
        int index = Titles.findHeader(first, options, input.file());
        List<Row> titles = first.rows().subList(0, index).stream()
                .filter(title -> !title.isBlank())
                .toList();
        Row top = first.rows().get(index);
        if (!options.lines().hasHeader()) {
            requireNoHeader(first, options, input);
            CsvLayout layout = new CsvLayout(first.dialect(), names(top, options, input), 0, first.start(), 0);
            return of(layout, titles, List.of(), first.rows(), first.whole(), options);
        }
        requireText(top, first.dialect(), input);
        if (top.padded()) {
            first = FirstRows.read(input, top.offset(), first.dialect().withPadding());
            index = 0;
        }
        Row header = first.rows().get(index);
        long skipped = requireNonNullElse(options.lines().skipAfterHeader(), 0L);
        long dataStart = input.skipLines(header.end(), skipped, first.dialect());
        List<Row> rows =
                first.rows().stream().filter(row -> row.offset() >= dataStart).toList();
        int used = usedCells(header, rows);
        CsvLayout layout = new CsvLayout(
                first.dialect(),
                List.copyOf(names(header, options, input).subList(0, used)),
                header.width() - used,
                dataStart,
                titles.size());
        return of(layout, titles, List.of(header), rows, first.whole(), options);
    }

    /**
     * Refuses a fixed-width file whose first row looks like a header. By default such a file has none, so the row would become a record.
     */
    private static void requireNoHeader(FirstRows first, CsvOptions options, FirstRows.Input input) {
        FixedWidths widths = options.given().widths();
        Row top = first.rows().get(0);
        if (widths != null
                && widths.doubtsHeader()
                && options.lines().checked()
                && !top.hasValue()
                && first.rows().size() > 1
                && IntStream.range(0, top.width())
                        .anyMatch(column -> !top.cell(column).isEmpty()
                                && !Readings.isNull(Text.of(top.cell(column)))
                                && first.rows().stream()
                                        .skip(1)
                                        .allMatch(row -> row.kind(column).isValue()))) {
            throw new UserException(
                    "cannot tell whether " + top.shown() + " in " + input.file().shown()
                            + " is a header. Set `header: true` if it is, or `header: false` if it is data.");
        }
    }

    /** Describes a file whose rows are all blank. It has no columns, unless no header is expected and the options name them. */
    private static FileStart empty(FirstRows first, CsvOptions options) {
        List<String> names = options.lines().hasHeader() ? List.of() : options.namesWithoutHeader();
        CsvLayout layout = new CsvLayout(first.dialect(), names, 0, first.start(), 0);
        return of(layout, List.of(), List.of(), List.of(), true, options);
    }

    private static FileStart of(
            CsvLayout layout, List<Row> titles, List<Row> header, List<Row> rows, boolean whole, CsvOptions options) {
        Schema schema = CsvSource.declared(options);
        int[] fields = schema.match(layout.names());
        BitSet declared = new BitSet();
        for (int column = 0; column < fields.length; column++) {
            Type type =
                    fields[column] < 0 ? Type.ANY : schema.field(fields[column]).type();
            declared.set(column, !type.is(Type.Kind.STRING) && !type.is(Type.Kind.ANY));
        }
        RowsByColumn columns = new RowsByColumn(rows, layout.names().size() + layout.spare());
        return new FileStart(layout, titles, header, rows, columns, declared, whole);
    }

    boolean isDeclared(int column) {
        return declared.get(column);
    }

    /**
     * Whether the file quotes every cell, needed or not. Two quotes are then its only way to leave a cell empty, so they mean null. Weir's
     * own files never look like this, since Weir does not quote a plain column name.
     */
    boolean quotesEverything() {
        return Stream.concat(header.stream(), columns.rows().stream())
                        .allMatch(row ->
                                row.quoted().nextClearBit(0) >= layout.names().size())
                && header.stream()
                        .anyMatch(
                                row -> row.cells().stream().anyMatch(name -> name.matches("\\p{L}[\\w ]*\\w|\\p{L}")));
    }

    /** Whether a row with this number of cells fits the layout, allowing for spare empty cells at the end. */
    boolean fits(int cells) {
        return cells >= layout.names().size() && cells <= layout.names().size() + layout.spare();
    }

    /** Whether most of the first rows have the wrong number of cells, which suggests that the header is the odd one. */
    boolean hasMostlyMisfits() {
        List<Row> filled = rows.stream().filter(row -> !row.isBlank()).toList();
        return filled.size() > 1
                && filled.stream().filter(row -> fits(row.width())).count() * 2 < filled.size();
    }

    private static void requireText(Row header, CsvDialect dialect, FirstRows.Input input) throws IOException {
        String problem = "cannot read the header of " + input.file().shown();
        if (header.line().indexOf(0) >= 0 || !isText(header, dialect, input)) {
            throw new UserException(problem + " as text. Name the file's encoding, as in `encoding: windows-1252`.");
        } else if (header.malformed()) {
            throw new UserException(
                    problem + ": text follows a closing quote. Set `delimiter`, `escape` or `skip-rows`.");
        }
    }

    /**
     * Whether the row is valid in the file's encoding. A {@link Row} has already replaced invalid bytes, so a row that is not ASCII is read
     * again from the file.
     */
    private static boolean isText(Row row, CsvDialect dialect, FirstRows.Input input) throws IOException {
        if (row.line().chars().allMatch(character -> character < 128)) {
            return true;
        }
        try (ByteWindow window = input.open(row.offset())) {
            CsvScanner scanner = new CsvScanner(window, dialect.inFile(dialect.quotes(), "", 0));
            scanner.next();
            scanner.requireCells(scanner.count(), 0, "header");
            return true;
        } catch (BadRecordException e) {
            return !e.code().equals("encoding");
        }
    }

    /** The header's width without its last cells that have no name and nothing below them, as when every line ends in a delimiter. */
    private static int usedCells(Row header, List<Row> rows) {
        int used = header.width();
        while (used > 1 && isEmptyColumn(header, rows, used - 1)) {
            used--;
        }
        return used;
    }

    private static boolean isEmptyColumn(Row header, List<Row> rows, int column) {
        return header.cell(column).isEmpty()
                && rows.stream().allMatch(row -> row.cell(column).isEmpty());
    }

    private static List<String> names(Row top, CsvOptions options, FirstRows.Input input) {
        boolean header = options.lines().hasHeader();
        if (top.width() > Limits.FIELDS) {
            throw new UserException("cannot read " + input.file().shown() + ": it has more than the limit of "
                    + Limits.FIELDS + " columns.");
        } else if (!header && options.namesWithoutHeader().size() == top.width()) {
            return options.namesWithoutHeader();
        }
        Set<String> given = new HashSet<>(header ? top.cells() : List.of());
        Set<String> names = new LinkedHashSet<>();
        for (String cell : top.cells()) {
            boolean named = header && !cell.isEmpty();
            String stem = named ? cell : "column" + (names.size() + 1);
            String name = stem;
            for (int copy = 2; names.contains(name) || ((copy > 2 || !named) && given.contains(name)); copy++) {
                name = stem + "_" + copy;
            }
            names.add(name);
        }
        return List.copyOf(names);
    }
}
