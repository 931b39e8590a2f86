package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Runs queries with Weir and with DuckDB, on the tables l and r, which have nulls and ties, and on e, which is empty. */
final class QueryOracle {

    private final Workspace workspace;
    private final List<String> tables = new ArrayList<>();

    /** @param padding the characters of one more column in each row, which make the planner take the tables for large */
    QueryOracle(Workspace workspace, RandomSql sql, int padding) throws IOException {
        this.workspace = workspace;
        for (String name : List.of("l", "r", "e")) {
            String text = sql.table(name.equals("l") ? 60 : name.equals("r") ? 24 : 0);
            tables.add("create table " + name + " as from read_csv('" + workspace.write(name + ".duck.csv", text)
                    + "', header = true, auto_detect = false, columns = " + RandomSql.COLUMNS + ")");
            String more = padding == 0 || !name.equals("l")
                    ? text
                    : text.replace("\n", "," + "x".repeat(padding) + "\n").replaceFirst(",x+\n", ",padding\n");
            workspace.write(name + ".csv", more);
        }
    }

    /** Requires the same rows, and the same order if a query ends in an {@code order by}. Columns are compared by position. */
    void compare(List<String> queries, String... options) throws Exception {
        List<String> differences = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection(Queries.DUCKDB);
                Statement statement = connection.createStatement()) {
            statement.execute(String.join(";", tables) + "; set threads = 1");
            for (String query : queries) {
                String[] texts = query.split(" => ");
                statement.execute("copy (" + texts[texts.length - 1] + ") to '" + workspace.path("expected.jsonl")
                        + "' (format json)");
                Workspace.Result result = workspace.attempt(pipeline(texts[0]), options);
                boolean ordered = texts[0].matches("(?s).*order by [^)]*");
                List<String> expected = rows("expected.jsonl", ordered);
                List<String> actual = result.status() == 0 ? rows("out.jsonl", ordered) : List.of(result.err());
                int first = Arrays.mismatch(actual.toArray(), expected.toArray());
                if (first >= 0) {
                    differences.add(query + "\n  Weir, " + actual.size() + ": "
                            + actual.stream().skip(first).limit(2).toList() + "\n  DuckDB, " + expected.size() + ": "
                            + expected.stream().skip(first).limit(2).toList());
                }
            }
        }
        assertThat(String.join("\n", differences)).isEmpty();
    }

    String pipeline(String query) {
        List<String> used = Stream.of("l", "r", "e")
                .filter(name -> query.matches("(?is).*\\b" + name + "\\b.*"))
                .toList();
        return "stages:\n"
                + used.stream()
                        .map(name -> "  - {name: " + name + ", type: read-file, path: ~/" + name
                                + ".csv, check-lines: false, schema: " + RandomSql.SCHEMA + "}\n")
                        .collect(Collectors.joining())
                + "  - name: q\n    type: query\n    from: " + used + "\n    sql: |\n" + query.indent(6)
                + "  - {type: write-file, path: ~/out.jsonl, mode: replace}\n";
    }

    private List<String> rows(String file, boolean ordered) throws IOException {
        Stream<String> rows = workspace.records(file).stream().map(QueryOracle::values);
        return (ordered ? rows : rows.sorted()).toList();
    }

    /** Numbers are rounded, as DuckDB's quotients are floating-point. */
    private static String values(JsonNode value) {
        if (value.isContainerNode()) {
            return StreamSupport.stream(value.spliterator(), false)
                    .map(QueryOracle::values)
                    .toList()
                    .toString();
        }
        return value.isNumber()
                ? value.decimalValue()
                        .setScale(9, RoundingMode.HALF_UP)
                        .round(new MathContext(11))
                        .stripTrailingZeros()
                        .toPlainString()
                : value.toString().replaceFirst("(?<=[0-9])T(?=[0-9])", " ");
    }
}
