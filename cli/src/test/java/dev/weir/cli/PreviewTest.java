package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreviewTest {
    private static final String PEOPLE = """
            stages:
              - {name: people, type: read-file, path: ~/in.csv}
              - {name: typed, type: derive, fields: {years: cast(age as int), name: initcap(name)}}
              - {name: adults, type: filter, where: years >= 18}
              - {name: out, type: write-file, path: ~/out/adults.csv}
            """;
    private static final String HANDLER = "errors: {type: write-file, path: ~/bad.jsonl}\n";

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
        workspace.write("in.csv", "id,name,age\n1,ann,30\n2,Bob,17\n3,cy,old\n4,Di,50\n");
    }

    private Workspace.Result preview(int status, String yaml, String... options) throws IOException {
        Map<String, String> before = workspace.contents();
        Workspace.Result result = workspace.weir(
                Stream.concat(Stream.of("preview", workspace.pipeline(yaml).toString()), Stream.of(options))
                        .toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isEqualTo(status);
        assertThat(workspace.contents()).as("a preview writes nothing").isEqualTo(before);
        return result;
    }

    private static List<String> values(Workspace.Result result, String list, String field) throws IOException {
        return result.report().at("/data/" + list).findValuesAsText(field);
    }

    private void writeRows(String file, String header, int count, IntFunction<String> row) throws IOException {
        workspace.write(
                file, IntStream.range(0, count).mapToObj(row).collect(Collectors.joining("\n", header + "\n", "\n")));
    }

    @Test
    void peopleSeeTypesChangesCountsAndRejects() throws IOException {
        assertThat(preview(0, HANDLER + PEOPLE).out())
                .contains("""
                typed (derive): 4 in, 3 out, 1 rejected
                    id  *name   age     +years
                  long  string  string     int
                     1  *Ann    30          30
                     2  Bob     17          17
                     4  Di      50          50
                  rejected (cast): "old" is not an int (field "age")
                    {"id":3,"name":"cy","age":"old"}

                adults (filter): 3 in, 2 out, 1 filtered out
                """, "people (read-file): all 4 records", "out (write-file): would write 2 records");
    }

    @Test
    void aRejectThatWouldFailTheRunDoesNotStopThePreview() throws IOException {
        Workspace.Result result =
                preview(1, PEOPLE.replace("type: filter, where: years >= 18", "type: sort, by: years desc"), "--json");
        assertThat(result.report().get("status").asText()).isEqualTo("RUNTIME_FAILED");
        assertThat(result.report().get("failureMessage").asText())
                .contains("Stage \"typed\" rejected", "in.csv line 4");
        assertThat(values(result, "out/inputData", "name")).containsExactly("Di", "Ann", "Bob");
        assertThat(values(result, "typed/inputData", "name"))
                .as("as they were then")
                .containsExactly("ann", "Bob", "cy", "Di");
        assertThat(preview(1, HANDLER.replace("}", ", max: 0}") + PEOPLE).err()).contains("the max of `errors` is 0");
    }

    @Test
    void whatLiesPastTheLimitIsNotRead() throws IOException {
        workspace.write("in.csv", "id,name,age\n1,a,1\nragged\n2,b,2\n3,\"never closed,3\n");
        Workspace.Result result = preview(0, HANDLER + PEOPLE, "--json", "--limit", "3");
        assertThat(values(result, "people/outputData", "id")).containsExactly("1", "2");
        assertThat(values(result, "people/errorData", "record")).containsExactly("ragged");
        assertThat(preview(1, HANDLER + PEOPLE).err()).contains("in.csv line 5", "never closed");
    }

    @Test
    void aConditionFindsItsRecordPastAValueThatWidensAType() throws IOException {
        writeRows("in.csv", "id,name,age", 20_000, i -> i + ",n" + i + "," + (i == 9000 ? "1.5" : i % 90));
        String yaml = "params: {who: 15000}\n" + PEOPLE;
        assertThat(values(
                        preview(0, yaml, "--json", "--where", "people=id in (${who}, 9000)"),
                        "typed/outputData",
                        "years"))
                .containsExactly("2", "60");
        assertThat(preview(0, yaml, "--where", "people=id < 0").err()).contains("No record of \"people\" meets");
        assertThat(preview(1, yaml, "--where", "people=di = 1").err()).contains("where:1:1", "Did you mean \"id\"?");
        assertThat(preview(1, yaml, "--where", "typed=id = 1").err()).contains("is not one of the sources");
    }

    @Test
    void oneStageRunsOnSuppliedRecordsWhateverStandsAroundIt() throws IOException {
        Path mock = workspace.write("mock.jsonl", "{\"years\":5}\n{\"years\":50}\n");
        String unfinished = PEOPLE.replace("in.csv", "missing.csv")
                .replace("type: write-file, path: ~/out/adults.csv", "from: nowhere");
        Workspace.Result result = preview(0, unfinished, "--json", "--stage", "adults", "--input", "adults=" + mock);
        assertThat(values(result, "adults/outputData", "years")).containsExactly("50");
        assertThat(result.report().get("data").has("typed")).isFalse();
        assertThat(preview(1, unfinished, "--json").report().get("status").asText())
                .isEqualTo("DEPLOY_FAILED");
        assertThat(preview(1, PEOPLE, "--stage", "adult").err()).contains("Did you mean \"adults\"?");
    }

    @Test
    void suppliedRecordsTakeTheSourcesDeclaredTypes() throws IOException {
        Path mock = workspace.write("mock.jsonl", "{\"day\":\"2024-01-31\"}\n");
        String yaml =
                "stages: [{name: in, type: read-file, path: ~/missing.csv, schema: {day: date}}, {name: next, type: derive, fields: {day: day + 1}}]";
        assertThat(values(preview(0, yaml, "--json", "--input", "in=" + mock), "next/outputData", "day"))
                .containsExactly("2024-02-01");
    }

    private static final String JOINS = """
            stages:
              - {name: orders, type: read-file, path: ~/orders.csv}
              - {name: people, type: read-file, path: ~/people.csv}
              - {name: coded, type: derive, fields: {who: "cast(substr(code, 2) as long)"}}
              - {name: first, type: join, from: [orders, coded], keys: who}
              - {name: sales, type: read-file, path: ~/sales.csv}
              - {name: totals, type: group-by, keys: town, aggregates: {n: count(*)}}
              - {name: busy, type: filter, where: n > 1}
              - {name: second, type: join, from: [first, busy], keys: town}
            """;

    private void writeJoined() throws IOException {
        writeRows("orders.csv", "id,who", 9000, i -> i + "," + (8999 - i));
        writeRows("people.csv", "code,town", 9000, i -> "P" + i + ",t" + i);
        writeRows("sales.csv", "town", 18_000, i -> "t" + i % 9000);
    }

    @Test
    void aJoinsOtherSideBringsItsMatchesThroughDerivedKeysGroupsAndEarlierJoins() throws IOException {
        writeJoined();
        Workspace.Result result = preview(0, JOINS, "--json", "--limit", "3");
        assertThat(values(result, "people/outputData", "code")).containsExactly("P8997", "P8998", "P8999");
        assertThat(values(result, "second/outputData", "n")).containsExactly("2", "2", "2");
        assertThat(values(preview(0, JOINS, "--json", "--where", "people=code = 'P7'"), "second/outputData", "id"))
                .containsExactly("8992");
    }

    @Test
    void aDiffRunsOnTheMatchesOfBothVersions() throws IOException {
        writeJoined();
        String whole = JOINS.replace("~/", workspace.path("") + "/");
        Path other = workspace.write("other.yaml", whole.replace("orders.csv", "orders.csv, header: true"));
        assertThat(preview(0, JOINS, "--limit", "3", "--diff", other.toString()).out())
                .contains("the same records");

        workspace.write("other.yaml", whole.replace("keys: who", "keys: {id: who}"));
        assertThat(preview(0, JOINS, "--limit", "3", "--diff", other.toString()).out())
                .contains("Stage \"first\" is the first", "and 3 only in", "The fields of stage \"first\" differ");
    }

    @Test
    void aSourceOfTwoJoinsBringsTheMatchesOfEachAndARightJoinIsLedByItsRight() throws IOException {
        writeJoined();
        workspace.write("few.csv", "who\n17\n");
        Workspace.Result result = preview(0, """
                stages:
                  - {name: orders, type: read-file, path: ~/orders.csv}
                  - {name: again, type: read-file, path: ~/orders.csv}
                  - {name: lost, type: join, kind: anti, from: [orders, again], keys: id}
                  - {name: swapped, type: join, kind: left, from: [orders, again], keys: {who: id}}
                  - {name: third, type: read-file, path: ~/orders.csv}
                  - {name: few, type: read-file, path: ~/few.csv}
                  - {name: kept, type: join, kind: right, from: [third, few], keys: who}
                """, "--json", "--limit", "2");
        assertThat(values(result, "lost/outputData", "id")).isEmpty();
        assertThat(values(result, "swapped/outputData", "again_who")).containsExactlyInAnyOrder("0", "1");
        assertThat(values(result, "kept/outputData", "id")).containsExactly("8982");
        assertThat(result.err()).doesNotContain("outside the sample");
    }

    @Test
    void whereARecordMayOnlySeemUnmatchedThePreviewSaysSo() throws IOException {
        writeJoined();
        String self =
                "stages: [{name: o, type: read-file, path: ~/orders.csv}, {name: j, type: join, kind: left, from: [o, o], keys: {who: id}}]";
        assertThat(preview(0, self, "--limit", "2").err())
                .contains("unmatched in \"j\" may have a match outside the sample");
        assertThat(preview(
                                0,
                                JOINS.replace("keys: who", "keys: who, kind: anti")
                                        .replace("keys: town}", "keys: {id: n}}"),
                                "--where",
                                "people=code = 'none'")
                        .err())
                .contains("unmatched in \"first\"");
        assertThat(preview(0, JOINS.replace("type: filter, where: n > 1", "type: limit, rows: 1"))
                        .err())
                .contains("\"busy\" chooses among only the records that match");
    }

    @Test
    void aShareOfRejectsIsNotAskedOfAChosenSample() throws IOException {
        assertThat(values(
                        preview(0, HANDLER.replace("}", ", max: 50%}") + PEOPLE, "--json", "--where", "people=id = 3"),
                        "typed/errorData",
                        "code"))
                .containsExactly("cast");
    }

    @Test
    void aSearchThatRunsOutSaysSo() throws IOException {
        writeJoined();
        assertThat(preview(0, JOINS, "--limit", "3", "-Dweir.preview.search=5000")
                        .err())
                .contains("matches of \"first\" in \"people\" ran out of its budget of 5000 records");
    }

    @Test
    void aCaptureThatIsCutShortSaysSo() throws IOException {
        Workspace.Result result = preview(
                0,
                "stages: [{type: read-file, path: ~/in.csv}, {name: big, type: derive, fields: {pad: \"repeat('x', 3000000)\"}}]",
                "--json");
        assertThat(values(result, "big/outputData", "id")).containsExactly("1", "2");
        assertThat(result.report().at("/data/big/truncated")).hasToString("[\"outputData\"]");
    }

    @Test
    void aDiffNamesTheFirstStageThatDiffersWithItsRecords() throws IOException {
        Path other = workspace.write(
                "other.yaml", (HANDLER + PEOPLE).replace(">= 18", ">= 17").replace("~/", workspace.path("") + "/"));
        assertThat(preview(0, HANDLER + PEOPLE, "--diff", other.toString()).out())
                .contains(
                        "Stage \"adults\" is the first that differs.",
                        "other.yaml (+).\n   id  name   age   years\n+  2   \"Bob\"  \"17\"  17\n",
                        "Later stages that differ: out.");
        assertThat(preview(0, HANDLER + PEOPLE.replace(">= 18", "> 16"), "--diff", other.toString())
                        .out())
                .contains("the same records");
        assertThat(preview(
                                0,
                                HANDLER + PEOPLE.replace("in.csv", "in.csv, null-values: old"),
                                "--diff",
                                other.toString())
                        .out())
                .contains("Stage \"people\" is the first");
    }

    @Test
    void yarnNeedsAStoreThatItsTasksCanReach() throws IOException {
        assertThat(preview(1, PEOPLE, "--on", "yarn").err()).contains("weir.store=hbase");
    }
}
