package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random expressions and pipelines give the rows that DuckDB gives. */
class AgainstDuckDbTest {
    private static final List<String> FIELDS = List.of("id", "a", "b", "p", "s", "t", "d");
    private static final String SOURCES = """
            stages:
              - {name: l, type: read-file, path: ~/l.csv, schema: %s}
              - {name: r, type: read-file, path: ~/r.csv}
            """.formatted(RandomSql.SCHEMA);

    private Workspace workspace;
    private Random random;
    private RandomSql sql;
    private final StringBuilder yaml = new StringBuilder(SOURCES);
    private final Map<String, String> queries = new LinkedHashMap<>();
    private final List<String> views = new ArrayList<>();

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private void start(int seed) throws IOException {
        random = new Random(seed);
        sql = new RandomSql(random);
        for (String table : List.of("l", "r")) {
            Path file = workspace.write(table + ".csv", sql.table(table.equals("l") ? 400 : 60));
            views.add("create table " + table + " as from read_csv('" + file + "', header = true, columns = "
                    + RandomSql.COLUMNS + ")");
        }
    }

    private String stage(String properties, String query) {
        String name = "s" + views.size();
        yaml.append("  - {name: " + name + ", " + properties + "}\n");
        views.add("create table " + name + " as " + query);
        return name;
    }

    private void sink(String from, String order) {
        String name = "out" + queries.size();
        yaml.append("  - {name: " + name + ", type: write-file, from: " + from + ", path: ~/" + name + ".jsonl}\n");
        queries.put(name + ".jsonl", "from " + from + order);
    }

    private static String quoted(String text) {
        return '"' + text + '"';
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void expressions(int seed) throws Exception {
        start(seed);
        sink("r", "");
        Map<String, String> fields = new LinkedHashMap<>();
        for (int i = 0; i < 150; i++) {
            fields.put("f" + i, sql.fill("#" + "intdc".charAt(i % 5), 3));
        }
        sink(
                stage(
                        "type: derive, from: l, fields: "
                                + fields.entrySet().stream()
                                        .map(field -> field.getKey() + ": " + quoted(field.getValue()))
                                        .collect(Collectors.joining(", ", "{", "}")),
                        "select *, "
                                + fields.entrySet().stream()
                                        .map(field -> field.getValue() + " as " + field.getKey())
                                        .collect(Collectors.joining(", "))
                                + " from l"),
                " order by id");
        compare();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24})
    void pipelines(int seed) throws Exception {
        start(seed);
        List<String> tables = new ArrayList<>(List.of("l", "r"));
        Set<String> unread = new LinkedHashSet<>(tables);
        for (int i = 0; i < 5; i++) {
            String from = random.nextBoolean() ? tables.get(tables.size() - 1) : sql.pick(tables);
            String other = sql.pick(tables);
            String name = random.nextInt(3) == 0 ? combine(from, other) : transform(from);
            unread.remove(from);
            unread.add(name);
            tables.add(name);
        }
        unread.forEach(this::finish);
        compare(
                "-Dmapreduce.job.reduces=" + (1 + seed % 3),
                "-Dmapreduce.input.fileinputformat.split.maxsize=6000",
                "-Dweir.task.memory=" + (seed % 4 == 0 ? "4k" : "8m"),
                "-Dweir.broadcast.bytes=" + (seed % 2 == 0 ? "0" : "1m"));
    }

    /** A stage whose output has the fields of its input, so that any other can follow. */
    private String transform(String from) {
        String condition = sql.fill("#c", 1);
        String number = sql.fill("#i", 1) + " % 20";
        return switch (random.nextInt(6)) {
            case 0 ->
                stage(
                        "type: filter, from: " + from + ", where: " + quoted(condition + " is not false"),
                        "from " + from + " where " + condition + " is not false");
            case 1 ->
                stage(
                        "type: derive, from: " + from + ", fields: {a: " + quoted(number) + "}",
                        "select * replace (" + number + " as a) from " + from);
            case 2 -> stage("type: distinct, from: " + from, "select distinct * from " + from);
            case 3 ->
                stage(
                        "type: dedup, from: " + from + ", keys: [a, s], order-by: [p desc]",
                        "from " + from
                                + " qualify row_number() over (partition by a, s order by p desc nulls last, id, b, t, d) = 1");
            case 4 ->
                stage(
                        "type: fill-missing, from: " + from + ", fields: {s: t, a: 0}",
                        "select * replace (coalesce(s, t) as s, coalesce(a, 0) as a) from " + from);
            default ->
                stage(
                        "type: group-by, from: " + from
                                + ", keys: [a, s], aggregates: {id: count(*), b: count(distinct t), p: sum(p), t: max(t), d: min(d)}",
                        "select count(*) as id, a, count(distinct t) as b, sum(p)::decimal(18,2) as p, s, max(t) as t, min(d) as d from "
                                + from + " group by a, s");
        };
    }

    private String combine(String left, String right) {
        String kind = sql.pick(List.of("inner", "left", "right", "full", "semi", "anti", "union"));
        String joined = switch (kind) {
            case "union" ->
                stage(
                        "type: union, from: [" + left + ", " + right + "]",
                        "from " + left + " union all by name from " + right);
            case "semi", "anti" ->
                stage(
                        "type: join, kind: " + kind + ", keys: {a: b}, from: [" + left + ", " + right + "]",
                        "from " + left + " x " + kind + " join " + right + " y on x.a = y.b");
            default -> {
                String narrow =
                        stage("type: select, from: " + right + ", fields: [a, s, p]", "select a, s, p from " + right);
                String wide = stage(
                        "type: join, kind: " + kind + ", keys: [a, s], from: [" + left + ", " + narrow + "]",
                        "select id, a, b, x.p, s, t, d, y.p as " + narrow + "_p from " + left + " x " + kind + " join "
                                + narrow + " y using (a, s)");
                String summed = stage(
                        "type: derive, from: " + wide + ", fields: {p: " + quoted("coalesce(p, 0) + " + narrow + "_p")
                                + "}",
                        "select * replace (coalesce(p, 0) + " + narrow + "_p as p) from " + wide);
                yield stage(
                        "type: drop, from: " + summed + ", fields: [" + narrow + "_p]",
                        "select * exclude (" + narrow + "_p) from " + summed);
            }
        };
        return stage(
                "type: select, from: " + joined + ", fields: " + FIELDS,
                "select " + String.join(", ", FIELDS) + " from " + joined);
    }

    private void finish(String from) {
        String all = stage(
                "type: select, from: " + from + ", fields: " + FIELDS,
                "select " + String.join(", ", FIELDS) + " from " + from);
        String order = " order by s desc nulls last, p, id, a, b, t, d";
        switch (random.nextInt(5)) {
            case 0 -> sink(all, "");
            case 1 -> sink(stage("type: sort, from: " + all + ", by: [s desc, p]", "from " + all), order);
            case 2 ->
                sink(
                        stage(
                                "type: limit, rows: 17, from: "
                                        + stage("type: sort, from: " + all + ", by: [s desc, p]", "from " + all),
                                "from " + all + order + " limit 17"),
                        order);
            case 3 ->
                sink(
                        stage(
                                "type: pivot, from: " + all
                                        + ", keys: [s], column: a, values: [1, 2], aggregate: sum(p) + count(*)",
                                "select s, sum(p) filter (a = 1) + count(*) filter (a = 1) as \"1\", sum(p) filter (a = 2) + count(*) filter (a = 2) as \"2\" from "
                                        + all + " group by s"),
                        "");
            default -> {
                String keys = sql.pick(List.of("", "s", "a, d"));
                sink(
                        stage(
                                "type: group-by, from: " + all + ", keys: [" + keys
                                        + "], aggregates: {m: median(b), v: avg(p), sd: stddev(p), u: sum(distinct a), l: array_agg(t), c: count(p) filter (where a > 1)}",
                                "select " + (keys.isEmpty() ? "" : keys + ",")
                                        + " median(b) as m, avg(p) as v, stddev(p) as sd, sum(distinct a) as u, array_agg(t order by t) as l, count(p) filter (where a > 1) as c from "
                                        + all + " group by all"),
                        "");
            }
        }
    }

    private void compare(String... options) throws Exception {
        workspace.run(yaml.toString(), options);
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute(String.join(";\n", views));
            for (Map.Entry<String, String> query : queries.entrySet()) {
                statement.execute(
                        "copy (" + query.getValue() + ") to '" + workspace.path("expected.jsonl") + "' (format json)");
                boolean ordered = query.getValue().contains("order by");
                List<String> actual = values(query.getKey(), ordered);
                List<String> expected = values("expected.jsonl", ordered);
                int first = Arrays.mismatch(actual.toArray(), expected.toArray());
                assertThat(first < 0 ? "" : first < actual.size() ? actual.get(first) : "no more rows")
                        .as("%s of%n%s", query.getKey(), yaml)
                        .isEqualTo(first < 0 ? "" : first < expected.size() ? expected.get(first) : "no more rows");
            }
        }
    }

    /** Each field of each row. Numbers are cut to twelve digits, as DuckDB's averages are floating-point. */
    private List<String> values(String file, boolean ordered) throws IOException {
        Stream<List<String>> rows = workspace.records(file).stream()
                .map(row -> row.properties().stream()
                        .map(field -> field.getKey() + "="
                                + (field.getValue().isNumber()
                                        ? field.getValue()
                                                .decimalValue()
                                                .round(new MathContext(12))
                                                .stripTrailingZeros()
                                                .toPlainString()
                                        : field.getValue()))
                        .sorted()
                        .toList());
        return (ordered ? rows : rows.sorted(Comparator.comparing(Object::toString)))
                .flatMap(List::stream)
                .toList();
    }
}
