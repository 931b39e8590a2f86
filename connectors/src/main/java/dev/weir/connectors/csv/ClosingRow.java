package dev.weir.connectors.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells whether a file's last row is a row of totals or a note. A label alone is never enough, since Total is also a brand:
 * the row must have the sums, or be unlike the file's first rows in some other way.
 */
final class ClosingRow {
    private static final String WORDS = "(grand |sub-?)?totals?|sums?|overall|all|average|mean"
            + "|(gesamt|zwischen|end)?summe|(ins)?gesamt|totale|totaal|totalt|totaux|somme|suma|summa|razem|celkem|toplam"
            + "|итого|всего|合計|合计|总计|総計|합계";
    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;
    private static final Pattern ONLY_LABEL = Pattern.compile("\\W*(" + WORDS + ")\\W*", FLAGS);
    private static final Pattern WITH_LABEL = Pattern.compile(".{0,30}\\b(" + WORDS + ")\\b.{0,30}", FLAGS);

    /** Matches what SQL clients print below a result, and labels such as "Grand total" that cannot be a name in the data. */
    private static final Pattern NEVER_DATA = Pattern.compile(
            "\\(\\d+ (rows?|records?)( \\w+)?\\)|\\d+ (rows?|records?) (selected|affected|returned|exported)\\.?"
                    + "|grand totals?:?|totals?:|gesamtsumme:?|end of (file|report)|eof"
                    + "|(records?|rows?) count:?|total (records|rows):?",
            FLAGS);

    private static final Pattern NOTE = Pattern.compile(
            "(?s)(sources?|notes?|quelle|stand|hinweis|fuente|(\\w+ )?(generated|exported|printed|created|updated|downloaded))\\b.*|.*\u00A9.*|\\*.*",
            FLAGS);

    /** Matches text that reads like a sentence: it has more lower-case words than a name or a title, or ends with a full stop. */
    private static final Pattern SENTENCE =
            Pattern.compile("(?s)(?=.{0,200}$)(.*? \\p{Ll}+\\b){3}.*|.* \\p{Ll}+ .*\\p{Ll}\\.");

    /** Matches words such as "all", which count as a label of totals only when they stand alone, since many names contain them. */
    private static final Pattern COMMON_WORD = Pattern.compile(".*\\b(all|mean|average|overall)\\b.*", FLAGS);

    /** The relative tolerance for a total, which is often rounded separately from the rows that it sums. */
    private static final double ROUNDING = 0.005;

    private final Row last;
    private final FileStart start;
    private final RowsByColumn above;

    private ClosingRow(Row last, FileStart start) {
        this.last = last;
        this.start = start;
        this.above = new RowsByColumn(
                start.columns().rows().stream()
                        .filter(row -> row.offset() < last.offset())
                        .toList(),
                start.layout().names().size() + start.layout().spare());
    }

    /** Describes the last row for a message if it looks like totals or a note. Returns empty if it looks like data. */
    static Optional<String> describe(Row last, FileStart start) {
        ClosingRow row = new ClosingRow(last, start);
        // A row with text where a column's declared type allows none is rejected anyway, with a message that names the
        // cell.
        if (row.above.rows().isEmpty()
                || start.declared().stream().anyMatch(column -> last.kind(column) == CellKind.TEXT)) {
            return Optional.empty();
        }
        return row.isTotals()
                ? Optional.of("a row of totals")
                : row.isNote() ? Optional.of("a note below the table") : Optional.empty();
    }

    private boolean isTotals() {
        int label = above.indexes()
                .filter(column -> WITH_LABEL.matcher(last.cell(column)).matches())
                .findFirst()
                .orElse(-1);
        if (label < 0) {
            return isUnlabelledTotals();
        }
        boolean bare = ONLY_LABEL.matcher(last.cell(label)).matches();
        boolean seenAbove =
                above.rows().stream().anyMatch(row -> row.cell(label).equalsIgnoreCase(last.cell(label)));
        List<Row> summed = above.rows().stream()
                .filter(row -> !ONLY_LABEL.matcher(row.cell(label)).matches())
                .toList();
        // A few small numbers may add up by chance, so a matching sum is weak evidence unless the label is clearly one
        // of totals.
        if ((start.whole()
                        ? bare || summed.size() > 1
                        : !seenAbove
                                && (bare
                                        || !COMMON_WORD
                                                .matcher(last.cell(label))
                                                .matches()))
                && numbers().anyMatch(column -> isSum(column, summed, ROUNDING))) {
            return true;
        }
        if (seenAbove) {
            return false;
        }
        boolean plain = !last.cell(label).matches("(?i)all|mean|average|overall");
        return (bare && hasGaps() && numbers().findAny().isPresent())
                || (plain && above.hasOnlyValues(label))
                || (plain && bare && isUnlikeTheRest(label));
    }

    /** Whether a row whose label is only a word such as "Total" differs from the rows above in some way other than its sums. */
    private boolean isUnlikeTheRest(int label) {
        boolean onlyCapitals = last.cell(label).equals("TOTAL")
                && above.rows().stream().allMatch(row -> row.cell(label).matches(".*\\p{Ll}.*"));
        boolean countOverText = above.indexes()
                .anyMatch(column -> last.kind(column) == CellKind.NUMBER
                        && above.isAlwaysFilled(column)
                        && above.rows().stream().allMatch(row -> row.kind(column) == CellKind.TEXT));
        return countOverText
                || (onlyCapitals && numbers().findAny().isPresent())
                || (!start.whole() && numbers().anyMatch(this::hasBothSigns));
    }

    /** Whether a row with no label is a row of totals. It must lack text that all other rows have, and all its numbers must be sums. */
    private boolean isUnlabelledTotals() {
        return above.rows().size() > 1
                && hasGaps()
                && above.indexes()
                        .allMatch(column -> last.kind(column) == CellKind.NONE || last.kind(column) == CellKind.NUMBER)
                && above.indexes()
                        .anyMatch(column -> last.cell(column).isBlank()
                                && above.kind(column) != CellKind.NUMBER
                                && above.isAlwaysFilled(column))
                && numbers().findAny().isPresent()
                && numbers().allMatch(column -> isSum(column, above.rows(), 1e-9))
                && (above.rows().size() > 2
                        || numbers().count() > 1
                        || !last.cell(numbers().sum()).matches("\\d"));
    }

    /** Whether the row leaves a column empty that the others always fill. */
    private boolean hasGaps() {
        return above.indexes().anyMatch(column -> last.cell(column).isBlank() && above.isAlwaysFilled(column));
    }

    private IntStream numbers() {
        return above.indexes()
                .filter(column ->
                        last.kind(column).isAmount() && above.kind(column).isAmount());
    }

    /** Whether the column has both positive and negative values. If so, its first rows say nothing about the size of its total. */
    private boolean hasBothSigns(int column) {
        double[] values = values(column, above.rows(), '.');
        return Arrays.stream(values).anyMatch(value -> value < 0)
                && Arrays.stream(values).anyMatch(value -> value > 0);
    }

    private static double[] values(int column, List<Row> rows, char separator) {
        return rows.stream()
                .mapToDouble(row -> CellKind.number(row.cell(column), separator))
                .filter(value -> !Double.isNaN(value))
                .toArray();
    }

    private boolean isSum(int column, List<Row> rows, double tolerance) {
        for (char separator : new char[] {'.', ','}) {
            double total = CellKind.number(last.cell(column), separator);
            double[] values = values(column, rows, separator);
            double sum = Arrays.stream(values).sum();
            if (sum != 0
                    && (start.whole()
                            ? isNear(total, sum, tolerance) || isMean(total, sum, values.length)
                            : mayBeSum(total, sum, values))) {
                return true;
            }
        }
        return false;
    }

    private boolean isMean(double total, double sum, int count) {
        return last.line().matches("(?is).*\\b(average|mean)\\b.*")
                && count > 1
                && isNear(total, sum / count, ROUNDING);
    }

    private static boolean isNear(double total, double expected, double tolerance) {
        return Math.abs(total - expected) <= tolerance * Math.abs(expected);
    }

    /**
     * Whether {@code total} could be the sum of a column in a long file, of which only the first rows are known. A total is at least their
     * sum. A rising column, such as an id, gets that large by itself, so its total must be nearer to the estimate for all rows.
     */
    private boolean mayBeSum(double total, double sum, double[] values) {
        List<Row> rows = above.rows();
        long first = rows.get(0).offset();
        double share = (double) (rows.get(rows.size() - 1).end() - first) / (last.offset() - first);
        boolean rising = IntStream.range(1, values.length).allMatch(i -> values[i] >= values[i - 1]);
        return values.length > 2 && total / sum >= (rising ? Math.max(1, 0.25 / share) : 1) - ROUNDING;
    }

    private boolean isNote() {
        String text = last.cell(0);
        if (isOnlyOneLike(NEVER_DATA)) {
            return true;
        }
        long gaps = above.indexes()
                .filter(column -> column > 0 && above.isAlwaysFilled(column))
                .count();
        if (last.filled() > 1 || last.kind(0) != CellKind.TEXT || gaps == 0) {
            return false;
        }
        return ONLY_LABEL.matcher(text).matches()
                || (above.hasOnlyValues(0) && (gaps > 1 || text.contains(" ")))
                || isOnlyOneLike(NOTE)
                || (gaps > 1 && isOnlyOneLike(SENTENCE));
    }

    /** Whether the row's first cell has this form, and no cell above it has. */
    private boolean isOnlyOneLike(Pattern form) {
        return form.matcher(last.cell(0)).matches()
                && above.rows().stream()
                        .noneMatch(row -> form.matcher(row.cell(0)).matches());
    }
}
