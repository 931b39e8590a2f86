package dev.weir.connectors.csv;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a comment, in a source that has not set {@code comment}, from a row whose first cell merely starts like one. */
final class Comments {
    /** The prefixes that commonly start a comment. The last is the code fence that is copied along with a table from Markdown. */
    private static final List<String> MARKERS = List.of("#", "//", "--", "```");

    /** Matches a marker with a space before its text, or a code fence. "# of visits" does not match, since it is a column name. */
    private static final Pattern SET_APART = Pattern.compile("(?is)(#+|//+|--+)\\s+(?!of\\b)[^\\s,;|].*|```.*");

    /** What a spreadsheet shows in place of a value, such as #N/A or #DIV/0!. */
    private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#+|#N/?[ADV]|#[A-Z][A-Z/0]+[!?]");

    private Comments() {}

    static Optional<String> marker(Row row) {
        return MARKERS.stream().filter(row.line()::startsWith).findFirst();
    }

    /** Whether a comment marker may start at this position. It is a quick test with false positives but no false negatives. */
    static boolean mayStartAt(byte[] bytes, int at) {
        byte first = bytes[at];
        return first == '#' || ((first == '/' || first == '-' || first == '`') && bytes[at + 1] == first);
    }

    /** Whether all the first rows start with a marker, which is then part of their values. */
    static boolean startEveryRow(FileStart start) {
        List<Row> sample = start.columns().rows();
        return sample.size() > 1 && sample.stream().allMatch(row -> marker(row).isPresent());
    }

    /** Returns advice to append to a message if the row starts like a comment, or else an empty string. */
    static String hint(Row row) {
        return marker(row)
                .map(marker ->
                        " If lines that start with " + marker + " are comments, set `comment: \"" + marker + "\"`.")
                .orElse("");
    }

    static String doubt(Row row) {
        return hint(row) + " If the file has no comments, set `comment: \"\"`.";
    }

    /** Whether the first of the rows, which would be the header, looks like a comment. */
    static boolean isInPlaceOfHeader(List<Row> rows) {
        Row header = rows.get(0);
        List<Row> filled = rows.stream().filter(row -> !row.isBlank()).toList();
        if (marker(header).isEmpty() || filled.size() < 2) {
            return false;
        }
        Row next = filled.get(1);
        if (isSetApart(next) || header.line().startsWith("```")) {
            return true;
        } else if (next.hasValue() && next.width() == header.width()) {
            // Some programs start the header itself with a comment marker.
            return false;
        }
        return isSetApart(header)
                || next.width() != header.width()
                || (header.padded() && !next.padded())
                || (!next.hasValue() && RowsByColumn.below(filled, 1).look(next) == RowsByColumn.Look.NAMES);
    }

    /** Whether a row below the header looks like a comment, or like a row that someone has commented out. */
    static boolean isAmongRows(Row row, FileStart start) {
        Optional<String> marker = marker(row);
        if (marker.isEmpty() || SPREADSHEET_ERROR.matcher(row.cell(0)).matches()) {
            return false;
        }
        return isSetApart(row)
                || start.titles().stream().anyMatch(title -> marker(title).equals(marker))
                || (start.columns().kind(0).isValue()
                        && !start.isDeclared(0)
                        && CellKind.of(row.cell(0).replaceFirst("^[#/`]+", ""))
                                == start.columns().kind(0));
    }

    private static boolean isSetApart(Row row) {
        return SET_APART.matcher(row.line()).matches() && !row.cell(0).equals("#");
    }
}
