package dev.weir.service.dashboards;

import dev.weir.api.UserException;
import dev.weir.api.schema.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Refuses a result that its kind of chart could not draw in full. */
final class ChartShape {
    private ChartShape() {}

    /**
     * Returns whether the result has a column of series. In a chart's own SQL, that is the second of three columns, unless it is a number.
     */
    static boolean hasSeries(Chart chart, List<Field> columns) {
        return chart.sql().isEmpty()
                ? !chart.series().isEmpty()
                : hasAxes(chart)
                        && columns.size() == 3
                        && !columns.get(1).type().isNumber();
    }

    private static boolean hasAxes(Chart chart) {
        return chart.kind() != Chart.Kind.NUMBER && chart.kind() != Chart.Kind.TABLE;
    }

    /** @throws UserException if a chart with axes would have a column that it cannot place on them */
    static void checkColumns(Chart chart, List<Field> columns) {
        if (!hasAxes(chart)) {
            return;
        } else if (columns.size() < 2 || columns.size() > Chart.MAX_SERIES + 1) {
            throw new UserException(
                    subject(chart) + " needs a column for x, and then 1 to " + Chart.MAX_SERIES + " of numbers.");
        }
        if (chart.kind() == Chart.Kind.SCATTER) {
            requireNumber(chart, columns.get(0));
        }
        columns.stream().skip(hasSeries(chart, columns) ? 2 : 1).forEach(column -> requireNumber(chart, column));
    }

    private static void requireNumber(Chart chart, Field column) {
        if (!column.type().isNumber() && !column.type().isDynamic()) {
            throw new UserException(subject(chart) + " needs numbers in \"" + column.name() + "\", whose type is "
                    + column.type() + ".");
        }
    }

    /** @throws UserException unless the chart shows every row, or is a table or a ranking, which says how many it leaves out */
    static void checkRows(Chart chart, ChartResult result) {
        List<List<String>> rows = result.rows();
        boolean series = result.layout().series();
        if (chart.kind() == Chart.Kind.TABLE || chart.top() > 0) {
            return;
        } else if (result.total() > chart.maxRows()) {
            throw new UserException(String.format(
                    Locale.ROOT,
                    hasAxes(chart)
                            ? "The query gives %,d points, and a chart has at most %,d. Group them more coarsely, or choose a shorter date range."
                            : "The query gives %,d rows, and a number is made of %d.",
                    result.total(),
                    chart.maxRows()));
        } else if (result.total() > rows.size()) {
            throw new UserException(String.format(
                    Locale.ROOT, "The query's result has more than %,d characters.", RowCollector.MAX_CHARACTERS));
        } else if (series && rows.stream().map(row -> row.get(1)).distinct().count() > Chart.MAX_SERIES) {
            throw new UserException("\"" + result.columns().get(1).name() + "\" has more than the " + Chart.MAX_SERIES
                    + " values that a chart can tell apart as series.");
        }
        if (chart.kind() == Chart.Kind.LINE || chart.kind() == Chart.Kind.BAR) {
            Set<List<String>> seen = new HashSet<>();
            for (List<String> row : rows) {
                List<String> key = row.subList(0, series ? 2 : 1);
                if (!seen.add(key)) {
                    throw new UserException(
                            subject(chart) + " has one point for each x, and the query gives several rows for "
                                    + String.join(", ", key) + ". Group them.");
                }
            }
        }
    }

    private static String subject(Chart chart) {
        return "A " + Chart.nameOf(chart.kind()) + " chart";
    }
}
