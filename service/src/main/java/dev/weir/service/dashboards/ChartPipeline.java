package dev.weir.service.dashboards;

import dev.weir.api.io.SourceDefinition;
import dev.weir.api.plugin.Location;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.expressions.syntax.QueryParser;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.metadata.entity.Document;
import dev.weir.values.convert.JavaValues;
import dev.weir.values.convert.JsonWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * The pipeline that runs a chart's query: a source for each dataset, the date range's filter, the query, and a collector each for
 * the rows and the rejects. The user never sees it, so it also rewords the engine's messages.
 */
final class ChartPipeline {
    static final String RESULT = "result";
    static final String REJECTS = PipelineFile.ERRORS;
    static final int REJECTS_SHOWN = 3;

    private static final String RANGE = "range";
    private static final String QUERY = "query";
    private static final String SOURCE = "data-";
    private static final Pattern STAGE =
            Pattern.compile("([Ss])tage \"(" + RANGE + "|" + QUERY + "|" + SOURCE + "[0-9]+)\"");

    private final Chart chart;
    private final String sql;
    private final DateRange range;
    private final List<String> datasets;

    ChartPipeline(Chart chart, String sql, DateRange range) {
        this.chart = chart;
        this.sql = sql;
        this.range = range;
        this.datasets = tablesOf(sql);
    }

    /**
     * Returns the datasets that a query reads. Even a path in single quotes is treated as a dataset name, so a chart reads nothing that the
     * catalog does not list.
     */
    private static List<String> tablesOf(String sql) {
        try {
            return QueryParser.parse(sql).tables().stream()
                    .map(table -> table.name().text())
                    .distinct()
                    .toList();
        } catch (SyntaxException e) {
            // The query stage reports the syntax error, with its position.
            return List.of();
        }
    }

    String sql() {
        return sql;
    }

    List<String> datasets() {
        return datasets;
    }

    /** Returns whether a date range is set but does not apply to this chart's rows. */
    boolean ignoresRange() {
        return !range.isAll() && !takesRange();
    }

    private boolean takesRange() {
        return !chart.dateField().isEmpty() && datasets.contains(chart.dataset());
    }

    PipelineText text() {
        List<Map<String, Object>> stages = new ArrayList<>();
        Map<String, String> tables = new LinkedHashMap<>();
        for (String dataset : datasets) {
            String source = SOURCE + (tables.size() + 1);
            String name = SourceDefinition.literal(dataset);
            stages.add(stage(source, "read-dataset").with("dataset", name).members());
            Optional<String> condition = takesRange() && dataset.equals(chart.dataset())
                    ? ChartSql.condition(chart.dateField(), range)
                    : Optional.empty();
            condition.ifPresent(where ->
                    stages.add(stage(RANGE, "filter").with("where", where).members()));
            tables.put(name, condition.isPresent() ? RANGE : source);
        }
        stages.add(stage(QUERY, "query")
                .with("from", List.copyOf(tables.values()))
                .with("tables", tables)
                .with("sql", sql)
                .members());
        stages.add(
                stage(RESULT, RowCollector.TYPE).with("rows", chart.maxRows()).members());
        Document pipeline = new Document()
                .with("name", "chart")
                .with("settings", Map.of("zone", range.zone().getId()))
                .with("stages", stages)
                .with(
                        REJECTS,
                        new Document()
                                .with("type", RowCollector.TYPE)
                                .with("rows", REJECTS_SHOWN)
                                .with("field", "message")
                                .members());
        return new PipelineText(
                "chart.json",
                JsonWriter.toText(JavaValues.fromJava(pipeline.members())).toString());
    }

    private static Document stage(String name, String type) {
        return new Document().with("name", name).with("type", type);
    }

    /** Returns the errors or, if there are none, the warnings. A problem in SQL that the user wrote is shown with its line. */
    String describe(Problems problems) {
        Problems.Severity least =
                problems.count(Problems.Severity.UNSEEN) > 0 ? Problems.Severity.UNSEEN : Problems.Severity.WARNING;
        return problems.findings().stream()
                .filter(finding -> finding.severity().compareTo(least) <= 0)
                .map(finding -> StringUtils.capitalize(reword(finding.message())) + excerpt(finding.location()))
                .distinct()
                .collect(Collectors.joining("\n"));
    }

    private String excerpt(Location location) {
        if (location.skipped().isEmpty() || !chart.sql().startsWith(location.skipped())) {
            return "";
        }
        Problems inSql = new Problems(new PipelineText(QUERY, sql));
        inSql.error(new Location(0, location.skipped(), location.length()), "");
        return inSql.show(Problems.Severity.ERROR).replaceFirst(".*", "");
    }

    /** Rewords a message from the engine, replacing each internal stage name with a term that the user knows. */
    static String reword(String message) {
        return STAGE.matcher(message)
                .replaceAll(found -> (found.group(1).equals("S") ? "The " : "the ")
                        + switch (found.group(2)) {
                            case RANGE -> "date range";
                            case QUERY -> "query";
                            default -> "chart";
                        })
                .replace("the query cannot read its query", "cannot read the query");
    }
}
