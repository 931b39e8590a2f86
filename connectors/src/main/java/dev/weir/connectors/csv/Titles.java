package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import dev.weir.connectors.input.InputFile;
import java.util.List;

/** Finds the header among a file's first rows, below any title. */
final class Titles {
    private final List<Row> rows;
    private final FirstRows first;
    private final CsvOptions options;

    private Titles(FirstRows first, CsvOptions options) {
        this.rows = first.rows();
        this.first = first;
        this.options = options;
    }

    /**
     * Returns the index of the header. It is the first row unless there is a title: rows of one cell each, or rows followed by a blank one,
     * above a wider row of names. A header over rows that all have one cell too many must not be mistaken for a title.
     *
     * @throws UserException if the first row could be either a header or a title
     */
    static int findHeader(FirstRows first, CsvOptions options, InputFile file) {
        if (options.lines().skipRows() != null || !options.lines().hasHeader() || first.width() < 2) {
            return 0;
        }
        Titles titles = new Titles(first, options);
        long widest = 1;
        for (int i = 0; i < first.rows().size(); i++) {
            Row row = first.rows().get(i);
            if (row.width() == first.width() && row.filled() > widest && row.filled() * 2 > first.width()) {
                if (i > 0 && titles.isBelowTitle(i)) {
                    return i;
                } else if (i > 0 && titles.mayBeBelowTitle(i)) {
                    throw titles.doubt(file);
                } else if (row.filled() == first.width() || i == 0) {
                    return 0;
                }
            }
            widest = Math.max(widest, row.filled());
        }
        return 0;
    }

    private boolean isBelowTitle(int header) {
        Row row = rows.get(header);
        List<Row> above = filledAbove(header);
        RowsByColumn below = RowsByColumn.below(rows, header);
        RowsByColumn.Look look = below.look(row);
        boolean gap = rows.get(header - 1).isBlank();
        if (!areSingleCells(above)) {
            return gap && look != RowsByColumn.Look.DATA && !isTable(above);
        }
        boolean named = look == RowsByColumn.Look.NAMES || look == RowsByColumn.Look.LABELS;
        boolean bare = above.stream().allMatch(title -> title.width() == 1);
        return (gap || named)
                && (!bare || !mayBeOneColumn(header, gap, named && below.rows().size() > 1));
    }

    /**
     * Whether the lines above the row may be the header and the first rows of a file with one column, some of whose later
     * cells hold the delimiter.
     *
     * @param plainTable whether the row has names over several rows of values
     */
    private boolean mayBeOneColumn(int header, boolean gap, boolean plainTable) {
        List<Row> above = filledAbove(header);
        // A title has several words, and the values of one column often have one.
        List<Row> judged = gap ? above.subList(0, 1) : above;
        boolean phrase = judged.stream()
                .allMatch(title ->
                        title.cell(0).contains(" ") || Comments.marker(title).isPresent());
        // One-cell lines after the table may be notes. Between its rows they suggest that the file has a single column.
        boolean interleaved = rows.stream()
                .skip(header)
                .filter(row -> !row.isBlank() && Comments.marker(row).isEmpty())
                .dropWhile(row -> row.width() > 1)
                .anyMatch(row -> row.width() > 1);
        // A cell with the format's own delimiter would have been quoted, unless someone typed it with a space after it.
        boolean certainDelimiter = options.hasDelimiter()
                || (first.dialect().delimiter() == options.usualDelimiter()
                        && !rows.get(header).padded());
        if (certainDelimiter) {
            return !gap && !phrase && !(plainTable && above.size() == 1);
        }
        boolean setApart = gap && above.size() == 1;
        return interleaved || !(plainTable ? phrase || setApart : phrase && setApart);
    }

    private boolean mayBeBelowTitle(int header) {
        Row row = rows.get(header);
        List<Row> above = filledAbove(header);
        RowsByColumn.Look look = RowsByColumn.below(rows, header).look(row);
        boolean sameWidth = rows.get(0).width() == first.width();
        if (areSingleCells(above)) {
            return look != RowsByColumn.Look.DATA
                    || sameWidth
                    || rows.get(header - 1).isBlank();
        }
        return look == RowsByColumn.Look.NAMES
                && (rows.get(header - 1).isBlank() || (sameWidth && row.filled() == row.width() && !row.hasValue()));
    }

    private List<Row> filledAbove(int header) {
        return rows.subList(0, header).stream().filter(row -> !row.isBlank()).toList();
    }

    private static boolean areSingleCells(List<Row> above) {
        return above.stream().allMatch(row -> row.filled() == 1 && !row.cell(0).isBlank());
    }

    /** Whether the rows are a table of their own, with a header over numbers, which must not be dropped as a title. */
    private static boolean isTable(List<Row> above) {
        RowsByColumn below = RowsByColumn.below(above, 0);
        return below.indexes()
                .anyMatch(column -> above.get(0).kind(column) == CellKind.TEXT
                        && below.hasOnlyValues(column)
                        && (below.rows().size() > 1 || column == 0 || below.kind(column) == CellKind.NUMBER));
    }

    private UserException doubt(InputFile file) {
        return new UserException("cannot tell whether " + rows.get(0).shown() + " is the header of " + file.shown()
                + " or a title above it. Set `skip-rows`: " + (options.hasDelimiter() ? "0" : "0, with a `delimiter`,")
                + " if it is the header, or else the number of lines above the header."
                + Comments.hint(rows.get(0)));
    }
}
