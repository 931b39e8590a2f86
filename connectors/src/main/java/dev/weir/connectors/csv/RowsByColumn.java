package dev.weir.connectors.csv;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some rows of equal width, viewed column by column. They are used to decide whether the row above them is a header or data. */
final class RowsByColumn {
    /** A year, perhaps with a month and a day, as in 202405. */
    private static final Pattern PERIOD = Pattern.compile("(18|19|20)\\d\\d((0[1-9]|1[0-2])([0-3]\\d)?)?");

    private static final Pattern CODE = Pattern.compile("\\S*\\d{3}\\S*");

    private final List<Row> rows;
    private final @Nullable CellKind[] kinds;

    /** What a row looks like above these columns. */
    enum Look {
        /** The row has names over columns of numbers, dates or the like. */
        NAMES,
        /** The row's numbers are years or a series, as in the header of a pivot table. */
        LABELS,
        /** The row has values of the same kinds as those below it. */
        DATA,
        /** There is no evidence either way, as in a table that holds only text. */
        UNKNOWN
    }

    /** Takes those of the rows that have this many cells and are not blank. */
    RowsByColumn(List<Row> all, int width) {
        rows = all.stream()
                .filter(row -> row.width() == width && !row.isBlank() && !row.malformed())
                .toList();
        kinds = new CellKind[width];
    }

    /** Returns the rows after {@code index} that are as wide as the row at {@code index}. */
    static RowsByColumn below(List<Row> rows, int index) {
        return new RowsByColumn(
                rows.subList(index + 1, rows.size()), rows.get(index).width());
    }

    List<Row> rows() {
        return rows;
    }

    IntStream indexes() {
        return IntStream.range(0, kinds.length);
    }

    /**
     * Returns the kind of the majority of the column's non-null cells, {@code TEXT} if there is no majority, or {@code NONE} if all are
     * null.
     */
    CellKind kind(int column) {
        CellKind known = kinds[column];
        if (known != null) {
            return known;
        }
        Map<CellKind, Integer> counts = new EnumMap<>(CellKind.class);
        rows.forEach(row -> counts.merge(row.kind(column), 1, Integer::sum));
        counts.remove(CellKind.NONE);
        int total = counts.values().stream().mapToInt(Integer::intValue).sum();
        CellKind kind = counts.entrySet().stream()
                .filter(count -> count.getValue() * 2 > total)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(total == 0 ? CellKind.NONE : CellKind.TEXT);
        kinds[column] = kind;
        return kind;
    }

    /** Whether the column has values, and no text among them. */
    boolean hasOnlyValues(int column) {
        return kind(column).isValue() && rows.stream().noneMatch(row -> row.kind(column) == CellKind.TEXT);
    }

    boolean isAlwaysFilled(int column) {
        return !rows.isEmpty()
                && rows.stream().noneMatch(row -> row.cell(column).isBlank());
    }

    Look look(Row above) {
        int[] alike = indexes().filter(column -> isAlike(above, column)).toArray();
        if (alike.length == 0) {
            return indexes().anyMatch(column -> isName(above, column))
                    ? Look.NAMES
                    : repeatsCellsOf(above) ? Look.DATA : Look.UNKNOWN;
        }
        // One odd cell does not make a row with many values a header, unless it is the corner cell of a pivot table.
        long names = indexes().filter(column -> isName(above, column)).count();
        if (isName(above, 0) || names * 2 >= alike.length) {
            return Look.NAMES;
        }
        return arePeriods(above, alike) || isSeries(above, alike) ? Look.LABELS : Look.DATA;
    }

    /** Whether several of the row's cells come again in their own columns, as values do and names do not. */
    boolean repeatsCellsOf(Row above) {
        long repeated = indexes()
                .filter(column -> !above.cell(column).isBlank()
                        && rows.stream().anyMatch(row -> row.cell(column).equals(above.cell(column))))
                .count();
        // If a row below repeats all the cells, it may be a repeated header, so the repeats prove nothing.
        return repeated > 1 && rows.stream().noneMatch(row -> RepeatedHeaders.hasSameCells(row, above.cells()));
    }

    private boolean isAlike(Row above, int column) {
        CellKind kind = above.kind(column);
        if (kind == CellKind.TEXT) {
            return isCodeLikeThoseBelow(above.cell(column), column);
        }
        return rows.isEmpty()
                ? kind == CellKind.NUMBER
                : kind.isValue() && kind == kind(column) && !isName(above, column);
    }

    /** Whether the cell differs from all below it only in its digits, as ORD-1001 does from ORD-1002. */
    private boolean isCodeLikeThoseBelow(String cell, int column) {
        if (rows.isEmpty() || cell.length() > 40 || !CODE.matcher(cell).matches()) {
            return false;
        }
        String form = cell.replaceAll("\\d+", "0");
        return rows.stream()
                .allMatch(row -> row.cell(column).replaceAll("\\d+", "0").equals(form));
    }

    /**
     * Whether the cell looks like a name over a column of values: its kind differs from theirs, or it is a quoted number over unquoted
     * ones. Many programs quote text and leave numbers bare.
     */
    private boolean isName(Row above, int column) {
        CellKind kind = above.kind(column);
        if (kind == CellKind.NONE || !kind(column).isValue()) {
            return false;
        }
        return kind != kind(column)
                || (kind == CellKind.NUMBER
                        && above.quoted().get(column)
                        && !above.cell(column).contains(",")
                        && rows.stream().noneMatch(row -> row.quoted().get(column)));
    }

    static boolean isPeriod(String cell) {
        return PERIOD.matcher(cell).matches();
    }

    /** Whether the cells are years, and do not merely head columns of years. */
    boolean arePeriods(Row above, int[] columns) {
        if (!IntStream.of(columns).allMatch(column -> isPeriod(above.cell(column)))) {
            return false;
        }
        boolean periodsBelow = !rows.isEmpty()
                && IntStream.of(columns)
                        .allMatch(column -> rows.stream()
                                                .filter(row -> isPeriod(row.cell(column)))
                                                .count()
                                        * 2
                                > rows.size());
        int step = step(above, columns);
        return !periodsBelow
                || (columns.length > 2 ? step != 0 : Math.abs(step) == 1 && step(rows.get(0), columns) != step);
    }

    /** Whether the cells count up evenly, as 0, 1, 2 or 400, 410, 420, 430 do, while those of the next row do not. */
    private boolean isSeries(Row above, int[] columns) {
        int step = step(above, columns);
        boolean fromZero = step == 1 && above.cell(columns[0]).equals("0");
        boolean hasCorner = columns[0] > 0;
        boolean longEnough = fromZero || columns.length >= (step == 1 && hasCorner ? 3 : 4);
        return step > 0
                && longEnough
                && (rows.isEmpty()
                        || !rows.stream()
                                .allMatch(
                                        row -> columns.length > 2 ? step(row, columns) > 0 : step(row, columns) == 1));
    }

    /** The difference between each of these cells and the next, or 0 if they are not whole numbers at even steps. */
    private static int step(Row row, int[] columns) {
        if (columns.length < 2
                || !IntStream.of(columns).allMatch(column -> row.cell(column).matches("\\d{1,9}"))) {
            return 0;
        }
        int[] numbers = IntStream.of(columns)
                .map(column -> Integer.parseInt(row.cell(column)))
                .toArray();
        int step = numbers[1] - numbers[0];
        return IntStream.range(1, numbers.length).allMatch(i -> numbers[i] - numbers[i - 1] == step) ? step : 0;
    }
}
