package dev.weir.cli;

import dev.weir.etl.text.PipelineText;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.QueryParser;
import dev.weir.expressions.syntax.SyntaxException;
import dev.weir.preview.inspect.GeneratedPipeline;
import dev.weir.transforms.relational.UniqueNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Writes the pipeline that runs one query: a source for each of its tables, the query, and a sink. */
final class QueryPipeline {

    /** The generated pipeline's name, with which its problem messages start. */
    static final String NAME = "weir query";

    private QueryPipeline() {}

    /**
     * @param file holds the query, so that a message can point into it
     * @param parameters each takes the type that it would have in a pipeline file
     * @param sink the properties of its {@code write-file}
     */
    static PipelineText of(
            String sql, Path file, Map<String, String> parameters, Map<String, String> sink, TableNames tables)
            throws IOException {
        StringBuilder yaml = new StringBuilder("name: query\ndescription: "
                + GeneratedPipeline.scalar(TextTable.oneLine(StringUtils.abbreviate(sql, 2000))) + "\n");
        yaml.append(parameters.entrySet().stream()
                .map(each -> GeneratedPipeline.scalar(each.getKey()) + ": "
                        + (each.getValue().matches("[0-9A-Za-z-][0-9A-Za-z:.+-]*[0-9A-Za-z]|[0-9]")
                                ? each.getValue()
                                : GeneratedPipeline.scalar(each.getValue())))
                .collect(Collectors.joining(", ", "params: {", "}\nstages:\n")));
        UniqueNames stageNames = new UniqueNames(List.of("query", "result", "errors"));
        Map<String, String> stages = new LinkedHashMap<>();
        for (Query.Named table : tablesOf(sql)) {
            String name = table.name().text();
            if (!stages.containsKey(name)) {
                stages.put(
                        name,
                        stageNames.add(table.shortName().matches("[\\p{L}\\p{N}_-]+") ? table.shortName() : "table"));
                Optional<Map<String, String>> ofTable = tables.readerOf(name, table.isPath());
                Map<String, String> source =
                        new HashMap<>(ofTable.orElse(Map.of(table.isPath() ? "path" : "dataset", name)));
                source.put("name", stages.get(name));
                source.put("type", ofTable.isPresent() ? "read-table" : table.isPath() ? "read-file" : "read-dataset");
                yaml.append("  - " + mapping(source) + "\n");
            }
        }
        yaml.append("  - {name: query, type: query, file: " + GeneratedPipeline.scalar(file.toString()) + ", tables: "
                + mapping(stages) + ", from: "
                + stages.values().stream().map(GeneratedPipeline::scalar).toList() + "}\n");
        Map<String, String> result = new LinkedHashMap<>(Map.of("name", "result", "type", "write-file"));
        result.putAll(sink);
        return new PipelineText(NAME, yaml + "  - " + mapping(result) + "\n");
    }

    private static List<Query.Named> tablesOf(String sql) {
        try {
            return QueryParser.parse(sql).tables();
        } catch (SyntaxException e) {
            // The query stage reports the syntax error, with its position.
            return List.of();
        }
    }

    private static String mapping(Map<String, String> entries) {
        return new TreeMap<>(entries)
                .entrySet().stream()
                        .map(each -> GeneratedPipeline.scalar(each.getKey()) + ": "
                                + GeneratedPipeline.scalar(each.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
    }
}
