package dev.weir.connectors.csv;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.api.value.Values;
import dev.weir.connectors.text.InputFile;
import dev.weir.connectors.text.TextFiles;
import dev.weir.connectors.text.Window;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/**
 * What one file's first rows say about it. Every task works this out again from the same bytes.
 *
 * @param names the columns' names, all different; none if the file has no rows
 * @param spare how many empty cells follow those in each row
 * @param dataStart the offset of the first row after the header
 * @param titleRows how many rows with text in them were recognised as a title above the header
 */
record Layout(Dialect dialect, List<String> names, int spare, long dataStart, int titleRows) implements Serializable {
    private static final int SEEN_ROWS = 100;
    private static final int SEEN_BYTES = 256 << 10;
    private static final String DELIMITERS = "\t;|,";

    private record Row(List<String> cells, long offset, long end, boolean malformed, boolean padded, boolean text) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }
    }

    /** The first rows as one delimiter cuts them. */
    private record Trial(Dialect dialect, List<Row> rows, int width, long agreeing) {}

    /** @throws UserException if the start of the file can be read in two ways, or not at all */
    static Layout of(InputFile file, TextFiles text, CsvOptions options, Configuration configuration)
            throws IOException {
        String candidates = options.delimiter() != 0 ? "" + options.delimiter() : options.usualDelimiter() + DELIMITERS;
        List<Trial> trials = new ArrayList<>();
        for (int candidate : candidates.chars().distinct().toArray()) {
            trials.add(
                    trial(file, text, new Dialect((char) candidate, options.quotes(), false), options, configuration));
        }
        Trial chosen = choose(trials, file);
        if (options.delimiter() == 0 && isOneColumn(chosen)) {
            chosen = trial(
                    file, text, new Dialect(options.usualDelimiter(), options.quotes(), false), options, configuration);
        }
        if (chosen.rows().stream().allMatch(row -> row.filled() == 0)) {
            return new Layout(
                    chosen.dialect(), List.of(), 0, chosen.rows().get(0).offset(), 0);
        }
        int header = findHeader(chosen, options, file);
        Row row = chosen.rows().get(header);
        if (!row.text() || String.join("", row.cells()).indexOf(0) >= 0) {
            if (options.header()) {
                throw new UserException("cannot read the header of " + file.shown()
                        + " as text. Name the file's encoding, as in `encoding: windows-1252`.");
            }
        } else if (row.malformed() && options.header()) {
            throw new UserException("cannot read the header of " + file.shown()
                    + ": text follows a closing quote. Set `delimiter` or `skip-rows`.");
        }
        boolean padded = options.header() && row.padded();
        if (padded) {
            Trial again = trial(
                    file,
                    text,
                    new Dialect(chosen.dialect().delimiter(), options.quotes(), true),
                    options,
                    configuration);
            row = again.rows().get(header);
        }
        int titles = (int) chosen.rows().subList(0, header).stream()
                .filter(title -> title.filled() > 0)
                .count();
        List<String> names = names(row, options, file);
        int spare = options.header()
                ? spareCells(chosen.rows().subList(header, chosen.rows().size()))
                : 0;
        return new Layout(
                new Dialect(chosen.dialect().delimiter(), options.quotes(), padded),
                List.copyOf(names.subList(0, names.size() - spare)),
                spare,
                options.header() ? row.end() : row.offset(),
                titles);
    }

    private static Trial trial(
            InputFile file, TextFiles text, Dialect dialect, CsvOptions options, Configuration configuration)
            throws IOException {
        List<Row> rows = new ArrayList<>();
        try (Window window = text.open(file, 0, configuration)) {
            for (long skipped = 0; skipped < options.skipRows() && window.hasMore(); skipped++) {
                QuoteState.skipToRecord(window, null, dialect);
            }
            CsvScanner scanner = new CsvScanner(window, dialect);
            long first = -1;
            for (int seen = 0;
                    seen < SEEN_ROWS
                            && (first < 0 || window.offset() - first < SEEN_BYTES)
                            && next(scanner, file, first < 0); ) {
                if (!scanner.isBlank() || first >= 0) {
                    first = first < 0 ? scanner.offset() : first;
                    rows.add(row(scanner, window));
                    seen++;
                }
            }
            if (rows.isEmpty()) {
                rows.add(new Row(List.of(), window.offset(), window.offset(), false, false, true));
            }
        }
        Map<Integer, Long> widths = rows.stream()
                .filter(row -> row.filled() > 0 && !row.malformed())
                .collect(Collectors.groupingBy(row -> row.cells().size(), TreeMap::new, Collectors.counting()));
        Map.Entry<Integer, Long> usual =
                widths.entrySet().stream().reduce(Map.entry(1, 0L), (a, b) -> b.getValue() >= a.getValue() ? b : a);
        return new Trial(dialect, rows, usual.getKey(), usual.getValue());
    }

    /** A row that has no end stops the trial. The run reports it with its line, unless it is the first. */
    private static boolean next(CsvScanner scanner, InputFile file, boolean first) throws IOException {
        try {
            return scanner.next();
        } catch (UserException e) {
            if (first) {
                throw new UserException("cannot read the first row of " + file.shown() + ": " + e.reason(), e);
            }
            return false;
        }
    }

    private static Row row(CsvScanner scanner, Window window) {
        List<String> cells = new ArrayList<>();
        boolean padded = scanner.count() > 1;
        for (int cell = 0; cell < Math.min(scanner.count(), Limits.FIELDS + 1); cell++) {
            String content = scanner.text(cell).toString();
            padded &= cell == 0 || (!scanner.isQuoted(cell) && content.startsWith(" "));
            cells.add(scanner.isQuoted(cell) ? content : content.strip());
        }
        boolean text = true;
        try {
            scanner.requireCells(scanner.count(), 0, "header");
        } catch (BadRecordException e) {
            text = !e.code().equals("encoding");
        }
        return new Row(cells, scanner.offset(), window.offset(), scanner.isMalformed(), padded, text);
    }

    /** The delimiter that cuts the most rows to one width, with the fewest quotes out of place. The format's own comes first. */
    private static Trial choose(List<Trial> trials, InputFile file) {
        Comparator<Trial> fit = Comparator.<Trial, Boolean>comparing(trial -> trial.width() > 1)
                .thenComparingLong(Trial::agreeing)
                .thenComparingLong(trial -> -trial.rows().stream()
                        .flatMap(row -> row.cells().stream())
                        .filter(cell -> cell.contains("\""))
                        .count());
        Trial best = Collections.max(trials, fit);
        List<Trial> equals =
                trials.stream().filter(trial -> fit.compare(trial, best) == 0).toList();
        // A tab is rarely part of a cell, so it leaves no doubt.
        Optional<Trial> tab = equals.stream()
                .filter(trial -> trial.dialect().delimiter() == '\t')
                .findFirst();
        if (best.width() == 1 || equals.size() == 1 || tab.isPresent()) {
            return best.width() == 1 ? trials.get(0) : tab.orElse(best);
        }
        throw new UserException(
                "cannot tell whether \"" + equals.get(0).dialect().delimiter() + "\" or \""
                        + equals.get(1).dialect().delimiter() + "\" separates the cells of " + file.shown()
                        + ". Set `delimiter`.");
    }

    /** A delimiter that the first row lacks, and that does not cut most others alike, is only part of the text. */
    private static boolean isOneColumn(Trial trial) {
        return trial.rows().get(0).cells().size() == 1
                && trial.agreeing() * 2
                        < trial.rows().stream().filter(row -> row.filled() > 0).count();
    }

    /**
     * The header is the first row, unless that is a title: rows of one cell each, or rows that a blank one ends, above a
     * wider row of names. A header over rows that all have a cell too many must not pass for one.
     */
    private static int findHeader(Trial trial, CsvOptions options, InputFile file) {
        List<Row> rows = trial.rows();
        if (options.skipRows() >= 0 || !options.header() || trial.width() < 2) {
            return 0;
        }
        boolean singleCells = true;
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (row.cells().size() == trial.width()
                    && row.filled() > Math.max(1, widest(rows.subList(0, i)))
                    && row.filled() * 2 > trial.width()) {
                boolean sameWidth = rows.get(0).cells().size() == trial.width();
                boolean gap = i > 0 && rows.get(i - 1).filled() == 0;
                boolean names = row.cells().stream().noneMatch(Layout::looksLikeData)
                        || row.filled() * 2
                                > trial.width()
                                        + row.cells().stream()
                                                        .filter(Layout::looksLikeData)
                                                        .count()
                                                * 2;
                boolean dataBelow = rows.stream()
                        .skip(i + 1L)
                        .anyMatch(below -> below.cells().stream().anyMatch(Layout::looksLikeData));
                if (i > 0
                        && (gap
                                ? singleCells || names
                                : singleCells
                                        && dataBelow
                                        && row.cells().stream().noneMatch(Layout::looksLikeData))) {
                    return i;
                } else if (i > 0
                        && (singleCells
                                ? names || sameWidth
                                : sameWidth && isHeaderOver(row, rows.subList(i + 1, rows.size())))) {
                    throw new UserException("cannot tell whether "
                            + Values.describe(Text.of(rows.get(0).cells().get(0))) + " is the header of " + file.shown()
                            + " or a title above it. Set `skip-rows`: "
                            + (options.delimiter() == 0 ? "0, with a `delimiter`," : "0")
                            + " if it is the header, or else the number of lines above the header.");
                } else if (row.filled() == trial.width() || i == 0) {
                    return 0;
                }
            }
            singleCells &= row.filled() == 0
                    || (row.filled() == 1 && !row.cells().get(0).isBlank());
        }
        return 0;
    }

    /** Whether every cell of the row is a name, and some column below it holds only numbers or dates. */
    private static boolean isHeaderOver(Row row, List<Row> below) {
        List<Row> full = below.stream()
                .filter(other -> other.cells().size() == row.cells().size() && other.filled() > 0)
                .toList();
        return !full.isEmpty()
                && row.cells().stream()
                        .noneMatch(cell -> cell.isBlank() || looksLikeData(cell) || Readings.isNull(Text.of(cell)))
                && IntStream.range(0, row.cells().size())
                        .anyMatch(cell -> full.stream()
                                .allMatch(other -> looksLikeData(other.cells().get(cell))));
    }

    /** How many of the header's last cells have no name and nothing below them, as when every line ends in a delimiter. */
    private static int spareCells(List<Row> rows) {
        int width = rows.get(0).cells().size();
        int used = width;
        while (used > 1 && isEmptyColumn(rows, used - 1)) {
            used--;
        }
        return width - used;
    }

    private static boolean isEmptyColumn(List<Row> rows, int cell) {
        return rows.stream()
                .allMatch(row ->
                        cell >= row.cells().size() || row.cells().get(cell).isEmpty());
    }

    private static long widest(List<Row> rows) {
        return rows.stream().mapToLong(Row::filled).max().orElse(0);
    }

    private static boolean looksLikeData(String cell) {
        return cell.chars().anyMatch(Character::isDigit)
                && cell.chars()
                        .noneMatch(character -> Character.isLetter(character) && character != 'T' && character != 'Z');
    }

    private static List<String> names(Row header, CsvOptions options, InputFile file) {
        int width = header.cells().size();
        if (width > Limits.FIELDS) {
            throw new UserException(
                    "cannot read " + file.shown() + ": it has more than the limit of " + Limits.FIELDS + " columns.");
        } else if (!options.header() && options.declared().size() == width) {
            return List.copyOf(options.declared().keySet());
        }
        Set<String> given = new HashSet<>(options.header() ? header.cells() : List.of());
        Set<String> names = new LinkedHashSet<>();
        for (String cell : header.cells()) {
            boolean named = options.header() && !cell.isEmpty();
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
