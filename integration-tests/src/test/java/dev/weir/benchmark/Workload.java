package dev.weir.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.weir.expressions.syntax.Query;
import dev.weir.expressions.syntax.QueryParser;
import dev.weir.it.Jars;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;

/**
 * One piece of work, as a pipeline and as a query.
 *
 * @param group the name of its file in {@code benchmark/workloads}
 * @param definition its entry there, with what it takes from the workload that it is {@code like}
 * @param size the folder of its data
 */
record Workload(String name, String group, JsonNode definition, String size) {
    private static final List<String> GROUPS = List.of("text", "parquet", "stages", "functions", "formats", "held-out");

    static final String TPCH = "tpch";

    static List<Workload> all() throws IOException {
        Map<String, Workload> found = new LinkedHashMap<>();
        for (String group : GROUPS) {
            Path file = Jars.ROOT.resolve("integration-tests/benchmark/workloads/" + group + ".yaml");
            for (Map.Entry<String, JsonNode> entry :
                    new YAMLMapper().readTree(file.toFile()).properties()) {
                ObjectNode definition = entry.getValue().has("like")
                        ? found.get(entry.getValue().get("like").asText())
                                .definition()
                                .deepCopy()
                        : JsonNodeFactory.instance.objectNode();
                definition.setAll((ObjectNode) entry.getValue());
                found.put(
                        entry.getKey(),
                        new Workload(
                                entry.getKey(),
                                group,
                                definition,
                                definition.path("size").asText("large")));
            }
        }
        for (int number = 1; number <= 22; number++) {
            found.put("tpch-" + number, tpch(number));
        }
        return List.copyOf(found.values());
    }

    /** A TPC-H query on Parquet, in the text that comes with the generator of the data. */
    private static Workload tpch(int number) throws IOException {
        String sql = IOUtils.resourceToString("/io/trino/tpch/queries/q" + number + ".sql", UTF_8)
                .replaceAll("(?m)^--.*", "")
                .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                .replace(";", "");
        ObjectNode definition = JsonNodeFactory.instance
                .objectNode()
                .put("sql", sql)
                .put("spark", sql.replaceAll("decimal '([0-9.]+)'", "$1"));
        ArrayNode stages = definition.putArray("stages");
        QueryParser.parse(sql).tables().stream()
                .map(Query.Named::shortName)
                .distinct()
                .forEach(table -> stages.addObject()
                        .put("name", table)
                        .put("type", "read-file")
                        .put("path", table + ".parquet"));
        return new Workload("tpch-" + number, TPCH, definition, "large").asQuery();
    }

    /** The same work, with a {@code query} stage in the place of all but its sources. */
    Workload asQuery() {
        ObjectNode changed = definition.deepCopy();
        ArrayNode stages = changed.putArray("stages");
        for (JsonNode stage : definition.get("stages")) {
            if (stage.get("type").asText().equals("read-file")) {
                stages.add(stage);
            }
        }
        inputs().keySet()
                .forEach(stages.addObject()
                        .put("name", "query")
                        .put("type", "query")
                        .put("sql", query())
                        .putArray("from")::add);
        return new Workload(name, group, changed, size);
    }

    static Workload named(String name) throws IOException {
        return all().stream()
                .filter(workload -> workload.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Workload on(String otherSize) {
        return new Workload(name, group, definition, otherSize);
    }

    Path data() {
        return Benchmark.FOLDER.resolve(size);
    }

    /** The extension of its result. */
    String output() {
        return definition.path("writes").asText("csv");
    }

    String query() {
        return definition.get("sql").asText();
    }

    String sparkQuery() {
        return definition.path("spark").asText(query());
    }

    /** TPC-H's query 11 has ties in its order. */
    boolean isOrdered() {
        return query().matches("(?s).*order by [^()]*")
                || (group.equals(TPCH) && query().contains("ORDER BY") && !name.equals("tpch-11"));
    }

    /** The files that it reads, by the names of their stages, which are the query's tables. */
    Map<String, String> inputs() {
        Map<String, String> inputs = new LinkedHashMap<>();
        for (JsonNode stage : definition.get("stages")) {
            if (stage.get("type").asText().equals("read-file")) {
                String table = stage.get("name").asText();
                inputs.put(
                        table,
                        definition
                                .path("files")
                                .path(table)
                                .asText(stage.get("path").asText()));
            }
        }
        return inputs;
    }

    boolean readsCsv() {
        return inputs().values().stream().anyMatch(file -> file.contains(".csv"));
    }

    /**
     * The pipeline in JSON, with the parameters {@code data} and {@code out}.
     *
     * @param declared whether the sources of CSV get a {@code schema}
     * @param handled whether it has an {@code errors} block
     */
    String pipeline(boolean declared, boolean handled) {
        ObjectNode pipeline = JsonNodeFactory.instance.objectNode().put("name", name);
        pipeline.putObject("params").putNull("data").putNull("out");
        ArrayNode stages = definition.get("stages").deepCopy();
        for (JsonNode stage : stages) {
            String file = inputs().get(stage.path("name").asText());
            if (file != null) {
                ((ObjectNode) stage).put("path", "${data}/" + file);
            }
            if (file != null && declared && file.contains(".csv")) {
                Source.named(stage.get("name").asText())
                        .columns()
                        .forEach(((ObjectNode) stage).putObject("schema")::put);
            }
        }
        stages.addObject().put("type", "write-file").put("path", "${out}");
        if (handled) {
            pipeline.putObject("errors")
                    .put("type", "write-file")
                    .put("path", "${out}.rejects.jsonl")
                    .put("mode", "replace");
        }
        return pipeline.set("stages", stages).toPrettyString();
    }
}
