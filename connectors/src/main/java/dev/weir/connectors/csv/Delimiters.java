package dev.weir.connectors.csv;

import dev.weir.api.UserException;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteWindow;
import dev.weir.values.convert.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises a file's delimiter. */
final class Delimiters {
    private static final List<Character> RECOGNISED = List.of('\t', ';', '|', ',');

    /**
     * Matches the {@code sep=;} line that tells Excel the delimiter. A spreadsheet that saves the file again may quote the line, or pad it
     * with delimiters.
     */
    private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=(\\\\t|[^\"\\p{Alnum}]+?)\"?(\\1|[,;])* *");

    private static final int LONGEST_SEP_LINE = 1000;

    /** Matches delimiters that are too rare to be chosen automatically, so the user is asked about them. */
    private static final Pattern UNUSUAL = Pattern.compile("[|~^\u00A7\u00A6\\x01\\x1F]+|::+|;;+");

    private Delimiters() {}

    /**
     * Returns the first rows below the skipped lines. They are split by the delimiter that the user set, or else the one that a
     * {@code sep=} line names, or else the one that fits best.
     *
     * @throws UserException if two delimiters fit equally well
     */
    static FirstRows choose(FirstRows.Input input, CsvOptions options) throws IOException {
        Long skipRows = options.lines().skipRows();
        Optional<String> named = skipRows != null && skipRows == 0 ? Optional.empty() : namedInFirstLine(input);
        long skipped = skipRows != null ? skipRows : named.isPresent() ? 1 : 0;
        // Comments count here, since a user sees the header's line number in an editor.
        long start = input.skipLines(0, skipped, CsvDialect.of(","));
        if (options.hasDelimiter() || named.isPresent()) {
            return FirstRows.read(
                    input,
                    start,
                    options.dialect(options.hasDelimiter() ? options.given().separator() : named.get()));
        }
        List<FirstRows> trials = new ArrayList<>();
        FirstRows usual = FirstRows.read(input, start, options.dialect(String.valueOf(options.usualDelimiter())));
        trials.add(usual);
        for (char candidate : RECOGNISED) {
            // Opening the file again for a delimiter that its rows lack would slow a source of many small files.
            boolean possible = usual.width() == 1
                    || usual.rows().stream().anyMatch(row -> row.line().indexOf(candidate) >= 0);
            if (candidate != options.usualDelimiter() && possible) {
                trials.add(FirstRows.read(input, start, options.dialect(String.valueOf(candidate))));
            }
        }
        FirstRows best = best(trials, input);
        FirstRows chosen = isOneColumn(best) ? usual : best;
        if (options.lines().checked()) {
            requireNoUnusual(chosen, input);
        }
        return chosen;
    }

    private static Optional<String> namedInFirstLine(FirstRows.Input input) throws IOException {
        try (ByteWindow window = input.open(0)) {
            if (!window.hasMore()) {
                return Optional.empty();
            }
            String start =
                    new Text(window.bytes(), window.position(), Math.min(LONGEST_SEP_LINE, window.limit())).toString();
            Matcher line = SEP_LINE.matcher(start.lines().findFirst().orElse(""));
            return line.matches()
                    ? Optional.of(line.group(1).replace("\\t", "\t")).filter(CsvDialect::isDelimiter)
                    : Optional.empty();
        }
    }

    /**
     * Returns the trial that splits the most rows to one width, with the fewest stray quotes. The first trial must be the format's default
     * delimiter, which is chosen if no trial finds more than one column.
     */
    private static FirstRows best(List<FirstRows> trials, FirstRows.Input input) {
        Comparator<FirstRows> fit = Comparator.<FirstRows, Boolean>comparing(trial -> trial.width() > 1)
                .thenComparingLong(FirstRows::agreeing)
                .thenComparingLong(trial -> -trial.rows().stream()
                        .flatMap(row -> row.cells().stream())
                        .filter(cell -> cell.contains("\""))
                        .count());
        FirstRows best = Collections.max(trials, fit);
        List<FirstRows> equals =
                trials.stream().filter(trial -> fit.compare(trial, best) == 0).toList();
        // A tab is rarely part of a cell, so it wins a tie.
        Optional<FirstRows> tab = equals.stream()
                .filter(trial -> trial.dialect().delimiter() == '\t')
                .findFirst();
        if (best.width() == 1 || equals.size() == 1 || tab.isPresent()) {
            return best.width() == 1 ? trials.get(0) : tab.orElse(best);
        }
        throw new UserException(
                "cannot tell whether \"" + equals.get(0).dialect().delimiter() + "\" or \""
                        + equals.get(1).dialect().delimiter() + "\" separates the cells of "
                        + input.file().shown() + ". Set `delimiter`.");
    }

    /** Whether the file has one column, because the trial's delimiter is absent from the first row and splits most other rows unevenly. */
    private static boolean isOneColumn(FirstRows trial) {
        return !trial.rows().isEmpty()
                && trial.rows().get(0).width() == 1
                && trial.agreeing() * 2
                        < trial.rows().stream().filter(row -> !row.isBlank()).count()
                && !trial.endsInTable();
    }

    /** Refuses a file in which every row has the same number of an unusual delimiter, and the first row lacks the chosen delimiter. */
    private static void requireNoUnusual(FirstRows chosen, FirstRows.Input input) {
        if (chosen.rows().isEmpty()
                || !UNUSUAL.matcher(chosen.rows().get(0).line()).find()) {
            return;
        }
        List<String> lines = chosen.rows().stream()
                .filter(row -> !row.isBlank())
                .map(row -> row.line().replaceAll("\"[^\"]*\"", ""))
                .toList();
        Matcher found = UNUSUAL.matcher(lines.size() < 2 ? "" : lines.get(0));
        if (!found.find()) {
            return;
        }
        String unusual = found.group();
        String taken = chosen.dialect().separator();
        Pattern between = Pattern.compile(unusual, Pattern.LITERAL);
        long count = between.matcher(lines.get(0)).results().count();
        if (!unusual.equals(taken)
                && !lines.get(0).replace(unusual, "").contains(taken)
                && lines.stream()
                        .allMatch(line -> between.matcher(line).results().count() == count)) {
            throw new UserException("cannot tell whether " + Values.describe(Text.of(unusual))
                    + " separates the cells of " + input.file().shown()
                    + ". Set `delimiter` to that if it does, or else to "
                    + Values.describe(Text.of(taken)) + ".");
        }
    }
}
