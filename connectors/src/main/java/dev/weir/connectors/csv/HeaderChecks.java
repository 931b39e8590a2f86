package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import dev.weir.connectors.input.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Refuses a file whose first row may not be a header, or whose first rows below the header may not be data. */
final class HeaderChecks {
    private final FileStart start;
    private final Row header;
    private final CsvOptions options;
    private final InputFile file;

    private HeaderChecks(FileStart start, CsvOptions options, InputFile file) {
        this.start = start;
        this.header = start.header().get(0);
        this.options = options;
        this.file = file;
    }

    /**
     * @param firstNames the columns of the source's first file
     * @throws UserException if a line is ambiguous. The message quotes the line and names the properties that settle it
     */
    static void run(FileStart start, List<String> firstNames, CsvOptions options, InputFile file) {
        LineOptions lines = options.lines();
        if (!lines.checked() || start.header().isEmpty()) {
            return;
        }
        HeaderChecks checks = new HeaderChecks(start, options, file);
        if (lines.comment() == null && lines.skipRows() == null) {
            checks.requireNoComment();
        }
        if (lines.header() == null) {
            checks.requireNames(firstNames);
        }
        if (lines.checksBeside(lines.skipAfterHeader())) {
            checks.requireOneRow();
        }
        if (lines.skipRows() == null) {
            checks.requireNoLaterHeader();
        }
    }

    private void requireNoComment() {
        List<Row> rows = new ArrayList<>(start.header());
        rows.addAll(start.rows());
        if (Comments.isInPlaceOfHeader(rows)) {
            throw doubt(header, "is the header or a comment." + Comments.doubt(header));
        }
    }

    private void requireNames(List<String> firstNames) {
        List<String> names = start.layout().names();
        boolean foreign = names.size() == firstNames.size()
                && names.stream().noneMatch(name -> firstNames.stream().anyMatch(name::equalsIgnoreCase));
        // A header that clearly holds only names returns here, which avoids classifying every cell below it.
        if (!foreign
                && header.line().chars().noneMatch(Character::isDigit)
                && !header.hasValue()
                && !start.columns().repeatsCellsOf(header)) {
            return;
        }
        RowsByColumn.Look look = start.columns().look(header);
        if (foreign && look != RowsByColumn.Look.NAMES) {
            throw doubt(
                    header,
                    "is a header, since it has none of the first file's names. If every file has a header, set `header: true`."
                            + " If only some do, list all the columns in `schema`, and set `header: false` and `repeated-header: skip`.");
        } else if (look == RowsByColumn.Look.DATA) {
            throw doubt(
                    header,
                    "is a header, since it looks like data. Set `header: false` if the file has no header, or `header: true` if this is one.");
        }
    }

    private void requireOneRow() {
        List<Row> rows = start.columns().rows();
        if (new SecondHeaders(start, options).continuesHeader()) {
            throw doubt(
                    rows.get(0),
                    "is data or more of the header, such as a row of units. Set `skip-after-header` to the number of lines"
                            + " between the header and the data, `skip-rows` if this is the real header, or "
                            + LineOptions.keeping(
                                    "skip-after-header", options.lines().skipAfterHeader())
                            + " if it is data.");
        }
    }

    private void requireNoLaterHeader() {
        Optional<Row> later = new SecondHeaders(start, options).findLater();
        if (later.isPresent()) {
            throw doubt(
                    later.get(),
                    "is data or the header of the rows below it. If the table starts there, set `skip-rows` to the number"
                            + " of lines above it. If it is data, set `skip-rows: "
                            + (start.titles().isEmpty() ? "0`." : "N` for the N lines above " + header.shown() + "."));
        }
    }

    private UserException doubt(Row row, String rest) {
        return new UserException("cannot tell whether " + row.shown() + " in " + file.shown() + " " + rest);
    }
}
