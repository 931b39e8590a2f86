package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises the header where it comes again among the rows, as it does when files are joined with {@code cat}. */
final class RepeatedHeaders {
    private final FileStart start;
    private final LineOptions lines;
    private final List<String> header;
    private final Set<String> names;

    RepeatedHeaders(FileStart start, LineOptions lines) {
        this.start = start;
        this.lines = lines;
        this.header = start.header().isEmpty()
                ? start.layout().names()
                : start.header().get(0).cells();
        this.names = header.stream().map(RepeatedHeaders::plain).collect(Collectors.toSet());
    }

    /** Returns the header's cells. Any of them may come first in a repeated header, since a joined file may have another column order. */
    List<String> cells() {
        return header;
    }

    /** Normalises a name for comparison: trimmed, in lower case, and without a byte order mark or the quotes that follow the mark. */
    private static String plain(String cell) {
        String name = cell.startsWith("\uFEFF") ? cell.substring(1).replace("\"", "") : cell;
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static List<String> plain(List<String> cells) {
        return cells.stream()
                .map(RepeatedHeaders::plain)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Whether the row has the header's names, in any order. */
    static boolean hasSameCells(Row row, List<String> header) {
        return plain(row.cells()).stream()
                .sorted()
                .toList()
                .equals(plain(header).stream().sorted().toList());
    }

    /**
     * Whether the scanner's row is a repeated header that is to be skipped.
     *
     * @throws UserException if the row repeats the header and the user has not said what to do with it, or skipping it is not enough
     */
    boolean skips(CsvScanner scanner) {
        for (int cell = 0; cell < Math.min(2, scanner.count()); cell++) {
            if (!names.contains(plain(scanner.text(cell).toString()))) {
                return false;
            }
        }
        Row row = Row.of(scanner);
        if (!plain(row.cells()).equals(plain(header))) {
            if (hasSameCells(row, header) || isNearlyTheHeader(row)) {
                throw new UserException(row.shown()
                        + " looks like the header with other names or in another order, as if files had been joined."
                        + " Read those files one by one, or set `repeated-header: keep` if the row is data.");
            }
            return false;
        } else if (lines.repeatedHeader() == null) {
            throw new UserException(
                    row.shown() + " repeats the header, as if files had been joined."
                            + " Set `repeated-header: skip` to leave such rows out, or `repeated-header: keep` if they are data.");
        } else if (skipsOtherLines()) {
            throw new UserException(
                    "the header comes again here, and the title, units or footer that are skipped at the"
                            + " file's ends would be read as data around it. Read the files one by one, without joining them.");
        }
        return true;
    }

    /** Whether most of the row's cells are the header's, in their places. */
    private boolean isNearlyTheHeader(Row row) {
        long same = IntStream.range(0, header.size())
                .filter(column ->
                        !row.cell(column).isBlank() && plain(row.cell(column)).equals(plain(header.get(column))))
                .count();
        return row.width() == header.size() && same > 1 && same * 2 > header.size() && !row.hasValue();
    }

    private boolean skipsOtherLines() {
        return !start.titles().isEmpty()
                || Stream.of(lines.skipRows(), lines.skipAfterHeader(), lines.skipFooter())
                        .anyMatch(skipped -> skipped != null && skipped > 0);
    }
}
