package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bad input gets a clear message and leaves every output as it was. */
class BadInputTest {
    private static final String COPY = """
            stages:
              - name: in
                type: read-file
                path: ~/in.csv
              - name: late
                type: filter
                where: delay > 15
              - name: out
                type: write-file
                path: ~/out/late.csv
                mode: replace
            """;

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
        workspace.write("in.csv", "carrier,delay\nUA,20\n");
        workspace.write("out/late.csv", "precious");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            where: delay      => where: 1 + dealy             => 7:16: stage "late" has no field "dealy". Did you mean "delay"?
            where: delay > 15 => where: "'a' = 'b' or >"      => 7:26: stage "late" cannot read an expression: expected a value
            where: delay > 15 => where: >-\\n      true and\\n      dela > 1 => 9:7: stage "late" has no field "dela"
            where: delay      => where: carrier               => 7:12: stage "late" cannot compare "carrier" (string) with 15 (int)
            where: delay > 15 => where: "delay" > 15          => 7:22: this is not valid YAML
            where: delay > 15 => where: delay > ${minuts}     => 7:20: there is no parameter "minuts"
            where:            => were:                        => 7:5: stage "late" has no property "were". Did you mean "where"?
            where: delay > 15 => where:                       => 5:5: stage "late" needs the property "where"
            type: filter      => type: fitler                 => 6:11: there is no stage type "fitler". Did you mean "filter"?
            type: filter      => type: filter\\n    type: sort => 7:5: the key "type" comes twice
            type: filter      => type: filter\\n    from: ni   => 7:11: stage "late" reads "ni", which is no stage. Did you mean "in"?
            type: filter      => type: filter\\n    from: in.x => 7:11: stage "late" reads "in.x", which is not an output
            type: filter      => type: filter\\n    from: late => 7:11: these stages form a cycle: late reads late
            name: late        => name: in                     => 5:11: two stages are called "in"
            mode: replace     => mode: replce                 => 11:11: stage "out" cannot have "replce" as its mode. Did you mean "replace"?
            mode: replace     => mode: append                 => 11:11: stage "out" cannot append to the one file
            mode: replace     => from: in                     => 5:11: nothing reads stage "late"
            ~/in.csv          => ~/ni.csv                     => 4:11: stage "in" finds nothing at ni.csv. Did you mean "in.csv"?
            ~/in.csv          => nowhere://x/in.csv           => 4:11: stage "in" cannot use the path
            ~/in.csv          => ~/in.csv\\n    schema: {delay: lng} => 5:21: stage "in" has a bad type: "lng" is not a type
            stages:           => stagse: 1\\nstages:           => 1:1: a pipeline has no key "stagse". Did you mean "stages"?
            stages:           => errors: {type: write-file, path: ~/out, format: csv}\\nstages: => `1:34: ``errors`` writes to out, which overlaps`
            stages:           => settings: {zone: Paris}\\nstages: => 1:18: "Paris" is no time zone
            """)
    void aMistakeInThePipelineGetsItsPlaceAndItsFix(String good, String bad, String message) throws IOException {
        assertThat(workspace.refusal(2, COPY.replace(good, bad.replace("\\n", "\n"))))
                .contains("pipeline.yaml:" + message);
    }

    @Test
    void allProblemsComeAtOnceAndEachOnlyOnce() throws IOException {
        Workspace.Result result = workspace.weir(
                "validate",
                workspace
                        .pipeline(COPY.replace("delay > 15", "dealy > 15 and lowr(carrier) = 'ua'")
                                .replace("replace", "replce"))
                        .toString());
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err())
                .contains("""
                pipeline.yaml:7:12: stage "late" has no field "dealy". Did you mean "delay"?
                    7 |     where: dealy > 15 and lowr(carrier) = 'ua'
                      |            ^^^^^
                """, "pipeline.yaml:7:27:", "pipeline.yaml:11:11:")
                .endsWith("3 problems.\n");
    }

    @Test
    void aPipelineFilePastTheLimitsIsRefused() throws IOException {
        String laughs = IntStream.range(1, 12)
                .mapToObj(i -> "k" + i + ": &k" + i + " [" + ("*k" + (i - 1) + ",").repeat(9) + "]\n")
                .collect(Collectors.joining("", "k0: &k0 x\n", ""));
        assertThat(workspace.refusal(2, laughs)).contains("past the limit");
        assertThat(workspace.refusal(2, "stages: " + "[".repeat(100_000))).contains("past the limit");
        assertThat(workspace.refusal(2, "")).contains("must hold one document");
    }

    @Test
    void aParameterTakesTheTypeOfItsDefault() throws IOException {
        String yaml = "params: {minutes: 15}\n" + COPY.replace("15", "${minutes}");
        assertThat(workspace.refusal(2, yaml, "-p", "minutes=1 or true")).contains("\"1 or true\" is not a long");
        assertThat(workspace.refusal(2, yaml, "-p", "minuts=1")).contains("Did you mean \"minutes\"?");
        assertThat(workspace.run(yaml, "-p", "minutes=100").counts("late")).isEqualTo("1 in, 0 out, 0 errors");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            UA,20,extra => Stage "in" rejected a record: the row has 3 cells, and the header has 2: "UA,20,extra" (in.csv line 9002). Nothing was written.
            "UA,20      => Stage "in" cannot go on (in.csv line 9002): a quote opens a cell and is never closed.
            """)
    void aBadRowIsFoundByItsLineInAnySplit(String row, String message) throws IOException {
        workspace.write(
                "in.csv", "carrier,delay\r\n" + "UA,20\r\n".repeat(9000) + row + "\r\n" + "UA,20\r\n".repeat(9000));
        assertThat(workspace.refusal(1, COPY, "-Dmapreduce.input.fileinputformat.split.maxsize=20000"))
                .contains(message);
    }

    @Test
    void jsonNestedPastTheLimitIsNamed() throws IOException {
        workspace.write("in.jsonl", "{\"delay\":1}\n{\"delay\":" + "[".repeat(50_000) + "\n");
        assertThat(workspace.refusal(1, COPY.replace("in.csv", "in.jsonl")))
                .contains("nested past the limit of 100 levels (in.jsonl line 2)");
    }

    @Test
    void aSlipIsFoundBesideAnEmptyInput() throws IOException {
        assertThat(workspace.refusal(2, """
                stages:
                  - {name: old, type: read-file, path: ~/none.csv, if-missing: empty}
                  - {name: new, type: read-file, path: ~/in.csv}
                  - {type: union, from: [old, new]}
                  - {type: filter, where: dealy > 15}
                  - {type: write-file, path: ~/all.csv}
                """)).contains("Did you mean \"delay\"?");
    }

    @Test
    void aBrokenLinkInAFolderIsNotPassedOver() throws IOException {
        workspace.write("many/a.csv", "delay\n20\n");
        Files.createSymbolicLink(workspace.path("many/b.csv"), workspace.path("unmounted"));
        for (String path : List.of("many", "many/*.csv")) {
            assertThat(workspace.attempt(COPY.replace("in.csv", path)).err())
                    .contains("many/b.csv: it is a broken link");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "filter, where: day > '2024-01-01'",
                "filter, where: day = '2024-04-03'",
                "group-by, aggregates: {last: max(day)}",
                "sort, by: day",
                "derive, fields: {d: 'least(day, day)'}"
            })
    void aColumnWithTwoReadingsIsNeverPutInOrderAsText(String stage) throws IOException {
        workspace.write("in.csv", "day\n03/04/2024\n");
        assertThat(workspace.refusal(
                        2,
                        "stages: [{type: read-file, path: ~/in.csv}, {type: " + stage
                                + "}, {type: write-file, path: ~/o.csv}]"))
                .contains("date-format");
    }

    @Test
    void theCellThatMadeAColumnTextIsNamed() throws IOException {
        workspace.write("in.csv", "carrier,delay\nUA,9\nUA,-\n");
        assertThat(workspace.refusal(2, COPY)).contains("\"delay\" (string, since it holds \"-\")");
    }

    @Test
    void aKeyOfMixedKindsDoesNotMissItsMatchInSilence() throws IOException {
        workspace.write("in.jsonl", "{\"delay\":\"20\"}\n{\"delay\":1}\n");
        assertThat(workspace.refusal(1, """
                stages:
                  - {name: l, type: read-file, path: ~/in.csv}
                  - {name: r, type: read-file, path: ~/in.jsonl}
                  - {type: join, from: [l, r], keys: delay}
                  - {type: write-file, path: ~/o.csv}
                """)).contains("\"20\" is not a number");
    }

    @Test
    void aFailedRunLeavesNoFolderThatItMade() throws IOException {
        assertThat(workspace.refusal(
                        1, COPY.replace("delay > 15", "delay / 0 > 1").replace("~/out/", "~/new/deep/")))
                .contains("cannot divide 20 by zero");
    }

    @Test
    void tooManyRejectsFailTheRunAndAreKept() throws IOException {
        workspace.write("in.csv", "carrier,delay\n" + "UA,20\n".repeat(98) + "x\ny\n");
        String yaml = "errors: {type: write-file, path: ~/bad.jsonl, max: MAX}\n" + COPY;
        Workspace.Result result = workspace.attempt(yaml.replace("MAX", "1.9%"));
        String kept = "_" + result.report().get("runId").asText() + "-bad.jsonl";

        assertThat(result.err()).contains("2 of 100 records were rejected", "kept in " + kept);
        assertThat(workspace.lines(kept)).hasSize(2);
        assertThat(workspace.lines("out/late.csv")).containsExactly("precious");
        assertThat(workspace.run(yaml.replace("MAX", "2%")).counts("errors")).isEqualTo("2 in, 2 out, 0 errors");
    }
}
