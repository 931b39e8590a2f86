package dev.weir.connectors.csv;

import dev.weir.api.value.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Looks among the first rows below the header for more of the header, such as a row of units, and for the header of another table. */
final class SecondHeaders {
    /** The most rows of units, types or descriptions that may follow a header. */
    private static final int MOST_EXTRA_ROWS = 3;

    private static final Pattern BRACKETED = Pattern.compile("[(\\[].*[)\\]]");

    /** How a unit or the name of a type is commonly written. */
    private static final Pattern UNIT = Pattern.compile("[(\\[].*[)\\]]|\\D*[%\u00B0\u00B2\u00B3\u00B5\\p{Sc}].*"
            + "|(?!(?i:n/[ad]))\\p{L}{1,6}/\\p{L}{1,4}\\d?|[kcm]?[mgl]|m?s|k?Wh?|[hk]?Pa|k?Hz|m?[VA]|dB|EUR|USD|GBP|CHF|JPY|UTC"
            + "|ft|in|lbs?|oz|mph|rpm|ppm|psi|bar|min|sec|hrs?|kcal"
            + "|(?i:deg.*|units?|pcs|count|percent|years|days|hours|minutes|seconds|tonnes"
            + "|(kilo|centi|milli)?(met(er|re)|gram|lit(er|re))s?|celsius|fahrenheit|dollars|euros|thousands|millions"
            + "|int(eger)?|long|float|double|decimal|number|numeric|date(time)?|timestamp|bool(ean)?)");

    /** What people write in the place of a number that they do not have. */
    private static final Pattern MISSING = Pattern.compile(
            "(?i)n\\.?d\\.?|[bl]dl|lo[dq]|dn[fsq]|dsq|tb[acd]|unknown|pending|missing|absent|none|nil|trace|withheld");

    /** The line that SQL clients and Markdown put below a header. */
    private static final Pattern RULE = Pattern.compile("(?=.*(---|===))[-=:+|,;\\s]+");

    /** The number of rows in which to look for the end of a preamble that no blank line follows. */
    private static final int LONGEST_PREAMBLE = 20;

    private final FileStart start;
    private final Row header;
    private final CsvOptions options;

    SecondHeaders(FileStart start, CsvOptions options) {
        this.start = start;
        this.header = start.header().get(0);
        this.options = options;
    }

    /** Whether the first row below the header looks like more of it. */
    boolean continuesHeader() {
        List<Row> rows = start.columns().rows();
        if (rows.isEmpty() || RepeatedHeaders.hasSameCells(rows.get(0), header.cells())) {
            return false;
        }
        Row next = rows.get(0);
        if (start.declared().stream().anyMatch(column -> next.kind(column) == CellKind.TEXT)) {
            // The row will be rejected anyway, with a message that names the cell.
            return false;
        } else if (RULE.matcher(next.line()).matches() || hasOnlyDashes(rows)) {
            return true;
        } else if (next.hasValue()) {
            // The row has a value, but that may be a unit too, as 1 is for a ratio. It takes several real units to
            // outweigh the value.
            return hasYearsUnderGroups(rows)
                    || (next.cells().stream().filter(UNIT.asMatchPredicate()).count() > 1
                            && namesOverValues(next, RowsByColumn.below(rows, 0)).stream()
                                            .filter(UNIT.asMatchPredicate())
                                            .count()
                                    > 1);
        }
        int extra = (int) rows.stream().takeWhile(row -> !row.hasValue()).count();
        if (extra == rows.size()) {
            return rows.size() > 1 && standsOutFromText(next, rows.get(1));
        }
        return extra <= Math.min(MOST_EXTRA_ROWS, rows.size() - extra)
                && hasUnits(next, new RowsByColumn(rows.subList(extra, rows.size()), next.width()));
    }

    /** Whether the first row has a dash for "no unit" wherever it has anything, over columns in which a dash is not the usual null. */
    private boolean hasOnlyDashes(List<Row> rows) {
        return rows.size() > 1
                && !options.nullValues().contains(Text.of("-"))
                && start.declared().isEmpty()
                && rows.get(0).cells().stream().allMatch(cell -> cell.isEmpty() || cell.equals("-"))
                && rows.stream().skip(1).noneMatch(row -> row.cells().contains("-"))
                && rows.get(1).hasValue();
    }

    /** Whether the row has text over columns of values. One word, such as "unknown", may just stand for a missing value. */
    private boolean hasUnits(Row row, RowsByColumn below) {
        List<String> over = namesOverValues(row, below);
        long others = below.indexes()
                        .filter(column -> row.kind(column) != CellKind.NONE)
                        .count()
                - over.size();
        return over.stream()
                                .filter(MISSING.asMatchPredicate().negate())
                                .distinct()
                                .count()
                        > 1
                || over.stream().anyMatch(UNIT.asMatchPredicate())
                || (!over.isEmpty() && others == 0 && over.size() < row.width());
    }

    private List<String> namesOverValues(Row row, RowsByColumn below) {
        return below.indexes()
                .filter(column -> !start.isDeclared(column) && below.hasOnlyValues(column))
                .mapToObj(row::cell)
                .filter(cell ->
                        CellKind.of(cell) == CellKind.TEXT || UNIT.matcher(cell).matches())
                .filter(cell -> !options.nullValues().contains(Text.of(cell)))
                .toList();
    }

    /** Whether the upper row continues the header of an all-text table. The only signs are brackets in the row or gaps in the header. */
    private boolean standsOutFromText(Row upper, Row lower) {
        return (isBracketed(upper) && !isBracketed(lower)) || (hasGroups() && upper.filled() == upper.width());
    }

    private static boolean isBracketed(Row row) {
        return row.cells().stream()
                .allMatch(cell -> cell.isBlank() || BRACKETED.matcher(cell).matches());
    }

    /** Whether a third of the header's cells are empty after the first, as merged cells of a spreadsheet leave them. */
    private boolean hasGroups() {
        int used = start.layout().names().size();
        return IntStream.range(1, used).filter(i -> header.cell(i).isBlank()).count() * 3 >= used;
    }

    /** Whether the row is the lower half of a header such as "Sales, Sales" over "2023, 2024". */
    private boolean hasYearsUnderGroups(List<Row> rows) {
        Row next = rows.get(0);
        if (rows.size() < 2
                || !(hasGroups() || header.cells().stream().distinct().count() < header.width())) {
            return false;
        }
        RowsByColumn below = RowsByColumn.below(rows, 0);
        int[] values = below.indexes().filter(i -> next.kind(i).isValue()).toArray();
        return values.length > 1 && below.arePeriods(next, values);
    }

    /** Returns the first later row that may be a header: the real one, below a preamble as wide as the table, or that of a second table. */
    Optional<Row> findLater() {
        List<Row> rows = start.rows();
        for (int i = 1; i < rows.size() - 1; i++) {
            Row row = rows.get(i);
            boolean gap = rows.get(i - 1).isBlank();
            if ((gap || i < LONGEST_PREAMBLE)
                    && row.width() == header.width()
                    && row.filled() * 2 > row.width()
                    && !row.hasValue()
                    && !RepeatedHeaders.hasSameCells(row, header.cells())
                    && (gap ? startsTable(i) : changesKinds(i))) {
                return Optional.of(row);
            }
        }
        return Optional.empty();
    }

    /** Whether the columns hold different kinds of value below the row than above it. That marks a header with no blank line above it. */
    private boolean changesKinds(int index) {
        Row row = start.rows().get(index);
        List<Row> before = start.rows().subList(0, index);
        if (before.stream().noneMatch(Row::hasValue)) {
            return false;
        }
        RowsByColumn above = new RowsByColumn(before, row.width());
        RowsByColumn below = RowsByColumn.below(start.rows(), index);
        return below.rows().size() > 1
                && below.indexes()
                        .filter(column -> row.kind(column) == CellKind.TEXT && !start.isDeclared(column))
                        .filter(column -> below.hasOnlyValues(column) && above.kind(column) != below.kind(column))
                        .anyMatch(column -> above.kind(column).isValue() || hasUnits(row, below));
    }

    private boolean startsTable(int index) {
        List<Row> rows = start.rows();
        Row row = rows.get(index);
        RowsByColumn above = new RowsByColumn(rows.subList(0, index), row.width());
        RowsByColumn below = RowsByColumn.below(rows, index);
        if (row.width() == 1 && above.rows().isEmpty()) {
            // In a one-column file a blank line may be a null. It ends a title only if the first line has several words
            // and no other gap
            // follows.
            return header.cell(0).contains(" ")
                    && options.lines().blankRows() == LineOptions.Rows.SKIP
                    && rows.stream()
                            .skip(index)
                            .dropWhile(other -> !other.isBlank())
                            .allMatch(Row::isBlank);
        }
        // Only the first blank line can end a preamble. The preamble's dates and numbers may then stand over a column
        // of text.
        boolean firstGap =
                rows.stream().limit(index).dropWhile(other -> !other.isBlank()).allMatch(Row::isBlank);
        return hasUnits(row, below)
                || below.indexes()
                        .filter(column -> row.kind(column) == CellKind.TEXT && !start.isDeclared(column))
                        .anyMatch(column -> below.hasOnlyValues(column)
                                ? above.kind(column) != below.kind(column)
                                : firstGap && hasValuesOnlyAbove(column, above, below));
    }

    private static boolean hasValuesOnlyAbove(int column, RowsByColumn above, RowsByColumn below) {
        long values =
                above.rows().stream().filter(row -> row.kind(column).isValue()).count();
        return values > 0
                && values * 2 >= above.rows().size()
                && below.rows().size() > 1
                && below.rows().stream().noneMatch(row -> row.kind(column).isValue());
    }
}
