package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.text.TextFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;

/**
 * The first rows of a file, as one dialect splits them. Comments and leading blank rows are left out.
 *
 * @param start the offset of the first line that was not skipped
 * @param width the number of cells that the file's table seems to have
 * @param agreeing how many of the rows have that number
 * @param whole whether they are all the rows that the file has
 */
record FirstRows(CsvDialect dialect, List<Row> rows, long start, int width, long agreeing, boolean whole) {
    private static final int SEEN_ROWS = 100;
    private static final int SEEN_BYTES = 256 << 10;

    /** A file, with the encoding and the configuration that are needed to open it. */
    record Input(InputFile file, TextFiles text, Configuration configuration) {
        ByteWindow open(long offset) throws IOException {
            return text.open(file, offset, configuration);
        }

        /** Returns the offset after skipping {@code lines} lines from {@code offset}. The dialect's comment lines are not counted. */
        long skipLines(long offset, long lines, CsvDialect dialect) throws IOException {
            if (lines == 0) {
                return offset;
            }
            Tokenizer tokenizer = new Tokenizer(dialect);
            try (ByteWindow window = open(offset)) {
                for (long skipped = 0; skipped < lines && window.hasMore(); Tokenizer.skipLine(window)) {
                    skipped += tokenizer.isAtComment(window) ? 0 : 1;
                }
                return window.offset();
            }
        }
    }

    static FirstRows read(Input input, long offset, CsvDialect dialect) throws IOException {
        FirstRows first = cut(input, offset, dialect);
        if (first.rows().isEmpty() && dialect.footerLines() > 0) {
            // A file with no rows may have no footer either, and still has its header.
            List<Row> all = cut(input, offset, dialect.inFile(dialect.quotes(), dialect.comment(), 0))
                    .rows();
            return of(dialect, all.stream().limit(1).toList(), first.start(), true);
        }
        return first;
    }

    private static FirstRows cut(Input input, long offset, CsvDialect dialect) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (ByteWindow window = input.open(offset)) {
            long start = window.offset();
            CsvScanner scanner = new CsvScanner(window, dialect);
            try {
                while (rows.isEmpty()
                        || (rows.size() < SEEN_ROWS
                                && window.offset() - rows.get(0).offset() < SEEN_BYTES)) {
                    if (!scanner.next()) {
                        return of(dialect, rows, start, true);
                    } else if (!scanner.isComment() && !(rows.isEmpty() && scanner.isBlank())) {
                        rows.add(Row.of(scanner));
                    }
                }
            } catch (UserException e) {
                // A later row that has no end is reported by its task, with its line number. Only the first row is
                // reported here.
                if (rows.isEmpty()) {
                    throw new UserException(
                            "cannot read the first row of " + input.file().shown() + ": " + e.reason(), e);
                }
            }
            return of(dialect, rows, start, false);
        }
    }

    private static FirstRows of(CsvDialect dialect, List<Row> rows, long start, boolean whole) {
        List<Row> filled =
                rows.stream().filter(row -> !row.isBlank() && !row.malformed()).toList();
        Map<Integer, Long> widths =
                filled.stream().collect(Collectors.groupingBy(Row::width, TreeMap::new, Collectors.counting()));
        int usual = widths.entrySet().stream()
                .reduce(Map.entry(1, 0L), (a, b) -> b.getValue() >= a.getValue() ? b : a)
                .getKey();
        int width = endsInTable(filled) ? filled.get(filled.size() - 1).width() : usual;
        return new FirstRows(dialect, rows, start, width, widths.getOrDefault(width, 0L), whole);
    }

    /** Whether narrow rows are followed by a wider table with a header, as when a preamble has more lines than the table. */
    private static boolean endsInTable(List<Row> filled) {
        int width = filled.isEmpty() ? 0 : filled.get(filled.size() - 1).width();
        int header = 0;
        while (header < filled.size() && filled.get(header).width() < width) {
            header++;
        }
        return header > 0
                && filled.stream().skip(header).allMatch(row -> row.width() == width)
                && RowsByColumn.below(filled, header).look(filled.get(header)) == RowsByColumn.Look.NAMES;
    }

    boolean endsInTable() {
        return endsInTable(rows.stream().filter(row -> !row.isBlank()).toList());
    }
}
