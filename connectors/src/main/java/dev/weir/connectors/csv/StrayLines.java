package dev.weir.connectors.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.BadRecordException;
import dev.weir.api.UserException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Watches all the rows of a split for repeated headers and for comments. A clean row costs only a look at the first byte and
 * the length of its first cell.
 */
final class StrayLines {
    private static final int BYTE_ORDER_MARK = 0xEF;
    private static final long ANY_LENGTH = -1;

    private final FileStart start;
    private final RepeatedHeaders headers;
    private final boolean watchesComments;
    private final boolean mostlyMisfits;

    /** A filter on a row's first cell: for each first byte, a bit for each cell length (modulo 64) that a repeated header could have. */
    private final long[] suspects = new long[256];

    /** For each byte value, whether a row that starts with it needs any further check. */
    private final boolean[] telling = new boolean[256];

    StrayLines(FileStart start, LineOptions lines) {
        this.start = start;
        this.mostlyMisfits = start.hasMostlyMisfits();
        this.headers = new RepeatedHeaders(start, lines);
        this.watchesComments = lines.checked() && lines.comment() == null && !Comments.startEveryRow(start);
        if (lines.repeatedHeader() == null ? lines.checked() : lines.repeatedHeader() == LineOptions.Rows.SKIP) {
            headers.cells().forEach(this::suspect);
            suspects[BYTE_ORDER_MARK] = ANY_LENGTH;
        }
        for (int first = 0; first < telling.length; first++) {
            byte[] twice = {(byte) first, (byte) first};
            telling[first] = suspects[first] != 0 || first == '"' || first == ' ' || Comments.mayStartAt(twice, 0);
        }
    }

    private void suspect(String name) {
        if (name.isEmpty()) {
            // The byte at an empty cell's start is whatever follows the cell.
            Arrays.setAll(suspects, first -> suspects[first] | 1);
            return;
        }
        for (String spelling : List.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT))) {
            byte[] bytes = spelling.replace("\"", "\"\"").getBytes(UTF_8);
            suspects[bytes[0] & 0xFF] |= 1L << bytes.length;
        }
    }

    /**
     * Whether the row is a repeated header that is to be skipped.
     *
     * @throws UserException if the row may be a comment or a repeated header, and the user has not said how to treat those
     */
    boolean skips(CsvScanner row) {
        byte[] bytes = row.bytes();
        int from = row.start(0);
        if (!telling[bytes[from] & 0xFF]) {
            return false;
        }
        int to = row.end(0);
        if (bytes[from] == '"') {
            from++;
            to--;
        }
        while (to > from && bytes[to - 1] == ' ') {
            to--;
        }
        while (from < to && bytes[from] == ' ') {
            from++;
        }
        if ((suspects[bytes[from] & 0xFF] >>> (to - from) & 1) != 0 && headers.skips(row)) {
            return true;
        } else if (watchesComments && Comments.mayStartAt(bytes, from)) {
            requireNoComment(Row.of(row));
        }
        return false;
    }

    private void requireNoComment(Row row) {
        // A comment with another number of cells is rejected like any such row.
        if (start.fits(row.width()) && Comments.isAmongRows(row, start)) {
            throw new UserException(row.shown() + " may be a comment or a row." + Comments.doubt(row));
        }
    }

    /** Adds a hint to the reason for rejecting a row: what the line may be instead, and which property deals with that. */
    BadRecordException explain(BadRecordException reason, CsvScanner scanner) {
        Row row = Row.of(scanner);
        String hint = Comments.hint(row);
        if (hint.isEmpty()
                && start.layout().dialect().escape() == 0
                && row.line().matches("(?s).*\\\\[\",;|\t].*")) {
            hint = " If a backslash escapes the character after it, set `escape: '\\'`.";
        } else if (hint.isEmpty() && mostlyMisfits) {
            hint =
                    " Most rows do not fit. If the header is further down, set `skip-rows`, and if the cells are cut in the wrong places, `delimiter`.";
        } else if (hint.isEmpty() && row.filled() * 2 <= start.layout().names().size()) {
            hint = " If it is a note below the table, set `skip-footer`.";
        }
        return hint.isEmpty()
                ? reason
                : new BadRecordException(reason.code(), reason.reason() + "." + hint.substring(0, hint.length() - 1));
    }
}
