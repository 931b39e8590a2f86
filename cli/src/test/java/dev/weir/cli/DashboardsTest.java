package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.server.Rest;
import dev.weir.service.dashboards.DateRange;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

class DashboardsTest extends ServedWithCommands {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SUM =
            "{'kind': 'number', 'dataset': 'd', 'values': [{'aggregate': 'sum', 'field': 'n'}]}";

    /** Makes a file the dataset {@code d}. */
    private void dataset(String file, String text) throws Exception {
        workspace.write(file, text);
        rest.put("datasets/d", "{'type': 'read-file', 'path': '~/" + file + "'}");
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.rangeClosed(1, count).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }

    /** In the text, single quotes stand for double ones. */
    private static ObjectNode chart(String json) throws Exception {
        return (ObjectNode) JSON.readTree(json.replace('\'', '"'));
    }

    private static ObjectNode sql(String kind, String sql) {
        return JSON.createObjectNode().put("kind", kind).put("dataset", "d").put("sql", sql);
    }

    private static ObjectNode body(ObjectNode chart) {
        return JSON.createObjectNode().set("chart", chart);
    }

    /** Asks until the query has ended, and gives its result or its refusal. */
    private static JsonNode ask(Rest viewer, ObjectNode body) throws Exception {
        while (true) {
            HttpResponse<String> response =
                    viewer.send("POST", "charts/query", body.toString().replace("'", "\\u0027"));
            JsonNode answer = JSON.readTree(response.body());
            assertThat(response.statusCode()).as(response.body()).isLessThan(500);
            if (!answer.has("ticket")) {
                return answer;
            }
            body.set("ticket", answer.get("ticket"));
        }
    }

    private JsonNode ask(ObjectNode chart) throws Exception {
        return ask(rest, body(chart));
    }

    /** Each as its cells between spaces, without the quotes of a text. */
    private static List<String> rows(JsonNode answer) {
        assertThat(answer.has("rows")).as("%s", answer).isTrue();
        List<String> rows = new ArrayList<>();
        answer.get("rows")
                .forEach(row -> rows.add(elements(row)
                        .map(cell -> cell.asText().replaceAll("^\"|\"$", ""))
                        .collect(Collectors.joining(" "))));
        return rows;
    }

    private static Stream<JsonNode> elements(JsonNode list) {
        return StreamSupport.stream(list.spliterator(), false);
    }

    private static String refusal(JsonNode answer) {
        assertThat(answer.has("message")).as("%s", answer).isTrue();
        return answer.get("message").asText();
    }

    @Test
    void aDashboardIsKeptInItsNamespaceAndNoEditIsLost() throws Exception {
        Rest ann = user("ann", "read", "write");
        String first =
                "{'zone': 'Europe/Paris', 'range': '7d', 'panels': [{'id': 'a', 'title': 'Sum', 'wide': true, 'chart': "
                        + SUM + "}]}";
        JsonNode saved = ann.put("dashboards/Sales%2F2024", first);
        String etag = saved.get("revision").toString();
        assertThat(ann.get("dashboards/Sales%2F2024")).isEqualTo(saved);
        assertThat(saved.at("/panels/0/wide").asBoolean()).isTrue();
        assertThat(ann.get("dashboards").get(0).get("charts").asInt()).isEqualTo(1);
        rest.put("/v3/namespaces/other", "{}");
        assertThat(rest.get("/v3/namespaces/other/dashboards")).isEmpty();

        ann.call(409, "PUT", "dashboards/Sales%2F2024", first);
        rest.call(200, "PUT", "dashboards/Sales%2F2024", saved.toString(), "If-Match", etag);
        ann.call(412, "PUT", "dashboards/Sales%2F2024", "{}", "If-Match", etag);
        ann.call(412, "DELETE", "dashboards/Sales%2F2024", "", "If-Match", etag);
        ann.call(200, "DELETE", "dashboards/Sales%2F2024", "");
        ann.call(412, "PUT", "dashboards/Sales%2F2024", "{}", "If-Match", etag);
        assertThat(rest.get("audit").findValuesAsText("action"))
                .startsWith("DELETE dashboards/Sales/2024", "PUT dashboards/Sales/2024", "PUT dashboards/Sales/2024");

        Map<String, String> mistakes = Map.of(
                "{'zone': 'Mars'}", "time zone",
                "{'range': '2024-02-30..'}", "no day of the calendar",
                "{'range': '2024-02-02..2024-02-01'}", "ends before it starts",
                "{'panels': [{'id': 'a', 'title': 't', 'chart': {'kind': 'pie'}}]}", "one of line, bar",
                "{'panels': [{'id': 'a', 'title': 't', 'chart': {'kind': 'line', 'dataset': 'd'}}]}", "needs a field");
        for (Map.Entry<String, String> mistake : mistakes.entrySet()) {
            assertThat(ann.refusal(400, "PUT", "dashboards/wrong", mistake.getKey()))
                    .contains(mistake.getValue());
        }
    }

    @Test
    void aChartCountsEveryRowAndDigitAndSaysWhichRowsItCouldNot() throws Exception {
        // The last rows are far past the sample that the types are guessed from.
        dataset("d.csv", "k,n\n" + lines(100_000, i -> "a,9007199254740993") + "b,0.25\nc,1,surplus\n");
        Map<String, String> before = workspace.contents();

        JsonNode sum = ask(chart(SUM));
        assertThat(rows(sum)).containsExactly("900719925474099300000.25");
        assertThat(sum.get("rejected").asInt()).isEqualTo(1);
        assertThat(sum.get("reasons").get(0).asText()).contains("3");
        assertThat(sum.get("warnings")).isEmpty();
        JsonNode grid =
                ask(chart("{'kind': 'scatter', 'dataset': 'd', 'x': 'n', 'series': 'k', 'values': [{'field': 'n'}]}"));
        assertThat(elements(grid.get("rows")).map(row -> row.get(3).asText())).containsExactlyInAnyOrder("100000", "1");
        assertThat(grid.get("rejected").asInt()).isEqualTo(1);
        JsonNode divided = ask(sql("number", "select count(1 / (n - 0.25)) from d where n < 1"));
        assertThat(divided.get("rejected").asInt()).isEqualTo(2);

        assertThat(workspace.contents()).isEqualTo(before);
        assertThat(rest.get("runs")).isEmpty();
        assertThat(rest.get("datasets/d/lineage").get("relations")).isEmpty();
        assertThat(workspace.home().resolve("scratch")).isEmptyDirectory();
    }

    @Test
    void namesAreOnlyEverNames() throws Exception {
        String odd = "a\"); select '${env:HOME}' -- $${x}.b";
        String dataset = "out/${day} \"x\".csv";
        workspace.write(
                "odd.jsonl",
                JSON.writeValueAsString(Map.of(odd, "one", "Rows", 2, "n", 3, "N", 40, "select", "2024-06-01")) + "\n");
        rest.put("datasets/out%2F%24%7Bday%7D%20%22x%22.csv", "{'type': 'read-file', 'path': '~/odd.jsonl'}");
        ObjectNode chart = chart("""
                        {'kind': 'table', 'dateField': 'select', 'values': [{'aggregate': 'count'},
                          {'aggregate': 'sum', 'field': 'n'}, {'aggregate': 'mean', 'field': 'N', 'decimals': 1}]}""").put("dataset", dataset);
        chart.putArray("columns").add(odd).add("Rows");
        JsonNode answer = ask(rest, body(chart).put("range", "2024-06-01.."));
        assertThat(rows(answer)).singleElement().asString().matches("one 2 1 3 40(\\.0)?");
        assertThat(answer.at("/columns/0/name").asText()).isEqualTo(odd);
    }

    @Test
    void aRangeHasBothItsDaysInItsZone() throws Exception {
        // In Paris, 31 March 2024 has 23 hours. Only the rows 2 and 4 are in it.
        String times = """
                n,day,local,instant
                1,2024-03-30,2024-03-30T23:59:59.999999,2024-03-30T22:59:59.999Z
                2,2024-03-31,2024-03-31T00:00:00,2024-03-30T23:00:00Z
                4,2024-03-31,2024-03-31T23:59:59.999999,2024-03-31T21:59:59.999Z
                8,2024-04-01,2024-04-01T00:00:00,2024-03-31T22:00:00Z
                16,,,
                """;
        workspace.write("times.csv", times);
        for (String schema : List.of(
                "'date', 'local': 'timestamp', 'instant': 'timestamptz'",
                "'string', 'local': 'string', 'instant': 'string'")) {
            rest.put(
                    "datasets/d",
                    "{'type': 'read-file', 'path': '~/times.csv', 'schema': {'n': 'long', 'day': " + schema + "}}");
            for (String field : List.of("day", "local", "instant")) {
                ObjectNode daily = chart(SUM)
                        .put("kind", "line")
                        .put("x", field)
                        .put("bucket", "day")
                        .put("dateField", field);
                assertThat(rows(ask(
                                rest, body(daily).put("zone", "Europe/Paris").put("range", "2024-03-31..2024-03-31"))))
                        .as("%s in %s", field, schema)
                        .containsExactly("2024-03-31 6");
            }
        }
        ObjectNode written = sql("number", "select sum(n) from d").put("dateField", "instant");
        assertThat(rows(ask(rest, body(written).put("range", "..2024-03-30")))).containsExactly("3");
        assertThat(rows(ask(written))).containsExactly("31");

        JsonNode undated = ask(rest, body(chart(SUM)).put("range", "7d"));
        assertThat(rows(undated)).containsExactly("31");
        assertThat(undated.get("ignoresRange").asBoolean()).isTrue();
        assertThat(ask(chart(SUM)).get("ignoresRange").asBoolean()).isFalse();

        DateRange week = DateRange.parse("7d", ZoneId.of("Asia/Tokyo"), Instant.parse("2024-06-07T15:00:00Z"));
        assertThat(week.from()).contains(LocalDate.parse("2024-06-02"));
        assertThat(week.to()).contains(LocalDate.parse("2024-06-08"));
    }

    @Test
    void aViewerReadsOnlyWhatAPreviewOfTheirsCould() throws Exception {
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        Rest viewer = user("viewer", "read", "execute");
        dataset("private/d.csv", "n\n7\n");
        JsonNode administrators = ask(chart(SUM));
        assertThat(rows(administrators)).containsExactly("7");

        assertThat(refusal(ask(viewer, body(chart(SUM))))).contains("not inside the namespace's folders");
        assertThat(refusal(ask(viewer, body(chart(SUM)).set("version", administrators.get("version")))))
                .contains("not inside the namespace's folders");
        assertThat(refusal(ask(user("reader", "read"), body(chart(SUM))))).contains("lacks the privilege");

        rest.put("/v3/namespaces/default", "{'folders': ['~/private']}");
        assertThat(rows(ask(viewer, body(chart(SUM))))).containsExactly("7");
        rest.put("/v3/namespaces/default", "{'folders': ['~/team']}");
        assertThat(refusal(ask(viewer, body(chart(SUM))))).contains("not inside the namespace's folders");

        // SQL that a user has saved is run by the administrator too.
        assertThat(refusal(ask(sql("table", "select * from '" + workspace.path("in.csv") + "'"))))
                .contains("which the catalog lacks");
        assertThat(refusal(ask(sql("table", "select '${env:HOME}' from d")))).contains("cannot use a secret");
    }

    @Test
    void theCacheHoldsAResultUntilItsDataIsWritten() throws Exception {
        dataset("d/1.csv", "n\n1\n");
        rest.put("datasets/d", "{'type': 'read-file', 'path': '~/d'}");
        JsonNode first = ask(chart(SUM));
        assertThat(first.get("cached").asBoolean()).isFalse();
        assertThat(ask(chart(SUM)).get("cached").asBoolean()).isTrue();
        assertThat(ask(rest, body(chart(SUM)).set("version", first.get("version")))
                        .get("status")
                        .asText())
                .isEqualTo("UNCHANGED");

        workspace.write("d/2.csv", "n\n2\n");
        assertThat(rows(ask(rest, body(chart(SUM)).set("version", first.get("version")))))
                .containsExactly("3");
        workspace.write("d/2.csv", "n\n5\n");
        assertThat(rows(ask(chart(SUM)))).containsExactly("6");
        assertThat(ask(sql("number", "select current_timestamp from d limit 1"))
                        .get("version")
                        .asText())
                .isEmpty();

        Path journal = workspace.write(".d.weir/some-run/journal", "");
        assertThat(refusal(ask(chart(SUM)))).contains("while a run is publishing it");
        Files.delete(journal);
        assertThat(rows(ask(chart(SUM)))).containsExactly("6");

        serve(Map.of("weir.charts.cache-mb", "0"));
        assertThat(List.of(ask(chart(SUM)), ask(chart(SUM))))
                .noneMatch(answer -> answer.get("cached").asBoolean());
    }

    @Test
    void tablesAreChartedAsTheyAreNow() throws Exception {
        String append =
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-table, path: ~/iceberg, dataset: d, mode: append}]";
        workspace.run(append);
        assertThat(rows(ask(chart(SUM)))).containsExactly("6");
        assertThat(ask(chart(SUM)).get("cached").asBoolean()).isTrue();
        workspace.run(append, "--again");
        assertThat(rows(ask(chart(SUM)))).containsExactly("12");

        String url = "jdbc:sqlite:" + workspace.path("shop.db");
        try (Connection database = DriverManager.getConnection(url);
                Statement statement = database.createStatement()) {
            statement.execute("create table sales (n bigint)");
            statement.execute("insert into sales values (100)");
            rest.put("connections/shop", "{'type': 'jdbc', 'url': '" + url + "'}");
            rest.put("datasets/sales", "{'type': 'read-jdbc', 'connection': 'shop', 'table': 'sales'}");
            ObjectNode both = sql("number", "select (select sum(n) from sales) + (select sum(n) from d)");
            assertThat(rows(ask(both))).containsExactly("112");
            statement.execute("insert into sales values (100)");
            assertThat(rows(ask(both))).containsExactly("212");
        }
    }

    @Test
    void aLandingFolderIsChartedWholeAndKeepsItsMark() throws Exception {
        workspace.write("landing/1.csv", "n\n1\n");
        workspace.run(
                "stages: [{type: read-file, path: ~/landing, mark: ~/mark, dataset: d}, {type: write-file, path: ~/out, format: csv, mode: append}]");
        workspace.write("landing/2.csv", "n\n2\n");
        Map<String, String> before = workspace.contents();
        assertThat(rows(ask(chart(SUM)))).containsExactly("3");
        assertThat(workspace.contents()).isEqualTo(before);
    }

    @Test
    void rowsPastALimitAreCountedOrRefused() throws Exception {
        serve(Map.of("mapreduce.input.fileinputformat.split.maxsize", "6000", "mapreduce.job.reduces", "12"));
        dataset("d.csv", "n,k\n" + lines(6000, i -> i + "," + i % 13));

        JsonNode table = ask(sql("table", "select n from d order by n desc"));
        assertThat(rows(table))
                .isEqualTo(IntStream.range(0, 1000)
                        .mapToObj(i -> Integer.toString(6000 - i))
                        .toList());
        assertThat(table.get("total").asInt()).isEqualTo(6000);
        assertThat(table.get("truncated").asBoolean()).isTrue();

        JsonNode top = ask(chart(SUM).put("kind", "bar").put("x", "k").put("top", 1));
        assertThat(rows(top)).containsExactly("7 1387617");
        assertThat(top.get("total").asInt()).isEqualTo(13);

        JsonNode scatter = ask(chart("{'kind': 'scatter', 'dataset': 'd', 'x': 'n', 'values': [{'field': 'k'}]}"));
        assertThat(scatter.path("grid").asBoolean()).as("%s", scatter).isTrue();
        assertThat(elements(scatter.get("rows"))
                        .mapToInt(row -> row.get(2).asInt())
                        .sum())
                .isEqualTo(6000);

        assertThat(refusal(ask(sql("line", "select n, k from d")))).contains("6,000 points", "at most 5,000");
        assertThat(refusal(ask(sql("number", "select n from d")))).contains("6,000 rows");
        assertThat(refusal(ask(sql("bar", "select k, n from d where n < 20")))).contains("several rows for");
        assertThat(refusal(ask(sql("bar", "select 1, 'k' || k, count(*) from d group by k"))))
                .contains("more than the 12 values");
        assertThat(refusal(ask(sql("table", "select from d"))))
                .startsWith("Cannot read the query")
                .endsWith("^");
        assertThat(refusal(ask(sql("table", "select n,\n  nn from d"))))
                .startsWith("The query has no ")
                .endsWith("2 |   nn from d\n      |   ^^");
    }

    @Test
    void aQueryIsStoppedAtItsTimeLimitAndGivesUpItsTurn() throws Exception {
        serve(Map.of("weir.charts.timeout", "1s", "weir.charts.concurrency", "1"));
        rest.put("datasets/d", "{'type': 'read-file', 'path': '~/many.csv'}");
        assertThat(refusal(ask(sql("number", "select count(*) from d a join d b on a.k = b.k where a.k + b.k > 1"))))
                .contains("time limit of 1s");

        // The only turn is free once the join's tasks have ended. On a busy machine this query may pass the limit too.
        JsonNode next = ask(sql("number", "select count(*) from d"));
        for (int tries = 0; tries < 20 && !next.has("rows"); tries++) {
            next = ask(sql("number", "select count(*) from d"));
        }
        assertThat(rows(next)).containsExactly("100000");
        assertThat(workspace.home().resolve("scratch")).isEmptyDirectory();
    }
}
