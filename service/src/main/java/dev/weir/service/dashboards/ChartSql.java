package dev.weir.service.dashboards;

import static dev.weir.expressions.syntax.ColumnNames.quoted;

import dev.weir.api.schema.Field;
import dev.weir.expressions.syntax.ColumnNames;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the SQL for a chart's chosen fields. Every name is quoted, so that none can be read as anything but a name. */
final class ChartSql {
    /**
     * The cells along each side of a scatter chart's grid. Even with the extra cells for the greatest values and for nulls, the grid stays
     * within the limit on points.
     */
    private static final int GRID_CELLS = 64;

    private static final int GRID_CELLS_WITH_SERIES = 18;
    private static final int LAST_YEAR = 9999;

    private ChartSql() {}

    /** Returns the chart's own SQL, or else a query built from its chosen fields, which selects the keys and then the values. */
    static String of(Chart chart) {
        if (!chart.sql().isEmpty()) {
            return chart.sql();
        }
        List<String> keys = keys(chart);
        List<String> items = new ArrayList<>(keys);
        chart.values().forEach(value -> items.add(item(value)));
        String select =
                "select " + (items.isEmpty() ? "*" : String.join(", ", items)) + "\nfrom " + quoted(chart.dataset());
        if (keys.isEmpty() || chart.values().isEmpty() || chart.kind() == Chart.Kind.SCATTER) {
            return select;
        }
        String positions = positions(keys.size());
        // The values of a series stay unordered, since text that looks like numbers would be refused.
        String order =
                chart.top() > 0 ? (keys.size() + 1) + " desc" : chart.series().isEmpty() ? positions : "1";
        return select + "\ngroup by " + positions + "\norder by " + order;
    }

    private static List<String> keys(Chart chart) {
        // A series is made text, since in a chart's own SQL a second column of numbers is a value.
        Stream<String> series = Stream.of(chart.series())
                .filter(name -> !name.isEmpty())
                .map(name -> "cast(" + quoted(name) + " as string) as " + quoted(name));
        Stream<String> others = Stream.concat(series, chart.columns().stream().map(ColumnNames::quoted));
        return (chart.x().isEmpty() ? others : Stream.concat(Stream.of(x(chart)), others)).toList();
    }

    private static String x(Chart chart) {
        String field = quoted(chart.x());
        String start = "date_trunc('" + Chart.nameOf(chart.bucket()) + "', " + field + ")";
        return switch (chart.bucket()) {
            case NONE -> field;
            case MINUTE, HOUR -> start + " as " + field;
            case DAY, WEEK, MONTH, QUARTER, YEAR -> "cast(" + start + " as date) as " + field;
        };
    }

    private static String item(Chart.Value value) {
        String field = quoted(value.field());
        String expression = switch (value.aggregate()) {
            case NONE -> field;
            case COUNT -> value.field().isEmpty() ? "count(*)" : "count(" + field + ")";
            case DISTINCT -> "count(distinct " + field + ")";
            case MEAN -> "avg(" + field + ")";
            case SUM, MEDIAN, MIN, MAX -> Chart.nameOf(value.aggregate()) + "(" + field + ")";
        };
        return (value.decimals() == Chart.Value.EXACT
                        ? expression
                        : "round(" + expression + ", " + value.decimals() + ")")
                + " as " + quoted(label(value));
    }

    private static String label(Chart.Value value) {
        return switch (value.aggregate()) {
            case NONE -> value.field();
            case COUNT -> value.field().isEmpty() ? "Rows" : "Count of " + value.field();
            case DISTINCT -> "Distinct " + value.field();
            case SUM -> "Sum of " + value.field();
            case MEAN -> "Mean of " + value.field();
            case MEDIAN -> "Median of " + value.field();
            case MIN -> "Least " + value.field();
            case MAX -> "Greatest " + value.field();
        };
    }

    private static String positions(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    }

    /**
     * Returns the SQL for a scatter chart of chosen fields that has too many points. The query lays a grid over them, and gives one row for
     * each cell that has any: their mean position, and last their number.
     *
     * @param columns the columns of the chart's plain query
     */
    static String grid(Chart chart, List<Field> columns) {
        boolean hasSeries = !chart.series().isEmpty();
        String x = finite(chart.x());
        String y = finite(chart.values().get(0).field());
        String series = hasSeries ? "p." + quoted(chart.series()) + ", " : "";
        String from = "from " + quoted(chart.dataset()) + " p";
        int cells = hasSeries ? GRID_CELLS_WITH_SERIES : GRID_CELLS;
        return "select avg(" + x + ") as " + quoted(columns.get(0).name()) + ", " + series
                + "avg(" + y + ") as " + quoted(columns.get(columns.size() - 1).name()) + ", count(*) as \"Rows\"\n"
                + from + " cross join (\n"
                + "  select min(" + x + ") as x0, max(" + x + ") as x1, min(" + y + ") as y0, max(" + y + ") as y1 "
                + from + "\n) b\n"
                + "group by " + series + cell(x, "b.x", cells) + ", " + cell(y, "b.y", cells);
    }

    /** An infinite value or NaN has no position, and so is taken as null. It would spoil the bounds for all other points. */
    private static String finite(String field) {
        return "(case when abs(%1$s) < cast('Infinity' as double) then %1$s end)"
                .formatted("cast(p." + quoted(field) + " as double)");
    }

    private static String cell(String value, String bound, int cells) {
        return "floor((%1$s - %2$s0) * %3$s / case when %2$s1 > %2$s0 then %2$s1 - %2$s0 else 1 end)"
                .formatted(value, bound, cells);
    }

    /**
     * The condition on a field that keeps the rows in a range, unless the range has no ends. A date is compared with a time as that day's
     * start in the pipeline's zone, so the last day is included by stopping short of the next.
     */
    static Optional<String> condition(String field, DateRange range) {
        Optional<LocalDate> end = range.to().map(last -> last.plusDays(1)).filter(day -> day.getYear() <= LAST_YEAR);
        return Stream.of(
                        range.from().map(day -> quoted(field) + " >= date '" + day + "'"),
                        end.map(day -> quoted(field) + " < date '" + day + "'"))
                .flatMap(Optional::stream)
                .reduce((first, second) -> first + " and " + second);
    }
}
