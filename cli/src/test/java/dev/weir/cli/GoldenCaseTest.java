package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GoldenCaseTest {
    private static final String PIPELINE = """
            params: {least: 1}
            errors: {type: write-file, path: ~/bad.jsonl}
            stages:
              - {name: in/put, type: read-file, path: ~/in.jsonl, schema: {day: date, raw: bytes, x: double}}
              - {name: next, type: derive, fields: {day: day + 1, at: event_time(), share: 1 / n, json: 'to_json("a, <b>")'}}
              - {name: large, type: filter, where: "n >= ${least}"}
              - {name: out, type: write-file, path: ~/out.jsonl}
            """;

    private Workspace workspace;
    private Path cases;

    @BeforeEach
    void recordACase(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
        cases = folder.resolve("pipeline.tests");
        workspace.write("in.jsonl", """
                {"n": 2, "day": "2024-01-31", "raw": "aGk=", "x": 0.1, "a, <b>": {"k: 1": [1.50, null]}}
                {"n": 5, "x": "NaN", "nothing": null}
                {"n": 0}
                noise
                """);
        Workspace.Result recorded = test(PIPELINE, "--record", "basic", "-p", "least=3");
        assertThat(recorded.out()).as(recorded.err()).contains("Recorded");
        Files.delete(workspace.path("in.jsonl"));
    }

    private Workspace.Result test(String yaml, String... options) throws IOException {
        return workspace.weir(
                Stream.concat(Stream.of("test", workspace.pipeline(yaml).toString()), Stream.of(options))
                        .toArray(String[]::new));
    }

    @Test
    void aCasePassesWithNoSourceAndItsOwnParameters() throws IOException {
        assertThat(test(PIPELINE))
                .isEqualTo(new Workspace.Result(0, "basic: passed\n1 case: 1 passed, 0 failed.\n", ""));
        assertThat(cases.resolve("basic/expected/next.jsonl")).content().contains("\"day\":\"2024-02-01\"");
        assertThat(Files.readAllLines(cases.resolve("basic/expected/out.jsonl")))
                .hasSize(1);
        assertThat(workspace.contents()).containsOnlyKeys("");
    }

    @Test
    void aFailureNamesTheStageAndShowsTheRecordsAlsoForCi() throws Exception {
        Workspace.Result result = test(
                PIPELINE.replace("day + 1", "day + 2"),
                "--junit",
                workspace.path("report.xml").toString());
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out())
                .contains(
                        "Stage \"next\" is the first",
                        "-  2  \"2024-02-01\"",
                        "+  2  \"2024-02-02\"",
                        "      ^^^^^^^^^^^^\n");
        assertThat(javax.xml.parsers.DocumentBuilderFactory.newDefaultInstance()
                        .newDocumentBuilder()
                        .parse(workspace.path("report.xml").toFile())
                        .getElementsByTagName("failure")
                        .item(0)
                        .getTextContent())
                .contains("a, <b>");
    }

    @Test
    void aChangeInRejectsOrInStagesFailsACaseToo() throws IOException {
        assertThat(test(PIPELINE.replace("1 / n", "1 / (n + 9)")).out()).contains("Rejects: 1 only in the case");
        assertThat(test(PIPELINE.replace("  - {name: large", "  - {name: more, type: distinct}\n  - {name: large"))
                        .out())
                .contains("\"more\" is only in this run");
        assertThat(test(PIPELINE.replace("day + 1", "dya + 1")).status()).isEqualTo(1);
    }

    @Test
    void aCaseFollowsItsStagesToTheirNewNames() throws IOException {
        workspace.write("in.jsonl", "{\"n\": 2, \"a, <b>\": 1}\n");
        Workspace.Result part = test(PIPELINE, "--record", "part", "--stage", "large");
        assertThat(part.status()).as(part.err()).isZero();
        Files.delete(workspace.path("in.jsonl"));
        String renamed = PIPELINE.replace("name: large", "name: big").replace("name: in/put", "name: source");
        assertThat(test(renamed).out()).contains("2 passed");
        assertThat(test(PIPELINE.replace("name: next", "name: later").replace("day + 1", "day + 2"))
                        .out())
                .contains("Stage \"later\" is the first that differs");
    }

    @Test
    void aRecordingThatFailsLeavesTheOldCase() throws IOException {
        workspace.write("in.jsonl", "{\"n\": 0, \"day\": null, \"a, <b>\": 1}\n");
        assertThat(test(PIPELINE.replaceAll("errors:.*\n", ""), "--record", "basic")
                        .err())
                .contains("No case was recorded");
        assertThat(test(PIPELINE, "--record", "../outside").status()).isEqualTo(2);
        assertThat(test(PIPELINE).status()).isZero();
    }

    @Test
    void aCaseOfOneStageOnSuppliedRecordsRunsAgain() throws IOException {
        Path mock = workspace.write("mock.csv", "n\n7\n0\n");
        assertThat(test(PIPELINE, "--record", "one", "--stage", "large", "--input", "large=" + mock)
                        .status())
                .isZero();
        Files.delete(mock);
        assertThat(test(PIPELINE).out()).contains("2 passed");
        assertThat(test(PIPELINE.replace("n >=", "n + 1 >=")).out()).contains("one: FAILED");
    }

    @Test
    void aRecordsPortAndASortsOrderCount() throws IOException {
        workspace.write("n.csv", "n\n1\n2\n");
        String yaml =
                "stages: [{type: read-file, path: ~/n.csv}, {name: s, type: sort, by: n}, {name: r, type: route, routes: {big: n > 1}, discard: [big, other]}]";
        assertThat(test(yaml, "--record", "basic").out()).contains("Replaced");
        assertThat(test(yaml).status()).isZero();
        assertThat(test(yaml.replace("n > 1", "n > 0")).out()).contains("other.n  big.n\n  -  1\n  +           1");
        assertThat(test(yaml.replace("by: n", "by: n desc")).out()).contains("The order differs. Record 1 in the case");
        assertThat(test(yaml.replace("name: s, type: sort, by: n", "name: d, type: distinct"))
                        .out())
                .contains("\"s\" is only in the case");
    }

    @Test
    void aReportReplacesNothingButXml() throws IOException {
        Path data = workspace.write("data.csv", "precious");
        assertThat(test(PIPELINE, "--junit", data.toString()).status()).isEqualTo(2);
        assertThat(data).hasContent("precious");
    }

    @Test
    void aDamagedCaseGetsAMessage() throws IOException {
        Files.writeString(cases.resolve("basic/expected/out.jsonl"), "<<<<<<< HEAD\n");
        assertThat(test(PIPELINE).out()).contains("out.jsonl line 1: the text is not valid JSON");
    }
}
