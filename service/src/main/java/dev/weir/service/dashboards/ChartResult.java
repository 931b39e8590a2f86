package dev.weir.service.dashboards;

import dev.weir.api.schema.Field;
import dev.weir.metadata.entity.Document;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rows that a chart is drawn from.
 *
 * @param version the {@link DataVersion} of the query, if it has one
 * @param time when the query ended
 * @param rows the first rows, in which each cell is JSON so that no client rounds a number
 * @param total how many rows the query gave
 * @param rejected how many rows could not be read or computed, and so are left out of the result
 * @param reasons why the first of those were rejected
 * @param ignoresRange whether there is a date range that does not apply to this chart
 */
public record ChartResult(
        Optional<String> version,
        Instant time,
        String sql,
        List<Field> columns,
        List<List<String>> rows,
        long total,
        Layout layout,
        long rejected,
        List<String> reasons,
        List<String> warnings,
        boolean ignoresRange) {

    /**
     * What the columns of a chart with axes mean. The first is x, and each that is not named here is a value.
     *
     * @param series whether the second column names the series that the row belongs to
     * @param grid whether each row stands for the points in one cell of a grid, and the last column is their number
     */
    public record Layout(boolean series, boolean grid) {}

    /** Estimates how many bytes of heap the result takes. */
    long weight() {
        long overhead = 64;
        return 1024
                + 2L * sql.length()
                + overhead * columns.size()
                + rows.stream()
                        .flatMap(List::stream)
                        .mapToLong(cell -> overhead + 2L * cell.length())
                        .sum();
    }

    public Document toDocument() {
        return new Document()
                .with("version", version.orElse(""))
                .with("time", time)
                .with("sql", sql)
                .with(
                        "columns",
                        columns.stream()
                                .map(column -> Map.of(
                                        "name",
                                        column.name(),
                                        "type",
                                        column.type().toString()))
                                .toList())
                .with("rows", rows)
                .with("total", total)
                .with("truncated", total > rows.size())
                .with("series", layout.series())
                .with("grid", layout.grid())
                .with("rejected", rejected)
                .with("reasons", reasons)
                .with("warnings", warnings)
                .with("ignoresRange", ignoresRange);
    }
}
