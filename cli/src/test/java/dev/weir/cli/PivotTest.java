package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PivotTest {
    private static final String PIVOT = "{name: wide, type: pivot, keys: k, column: c, aggregate: sum(n)}";
    private static final String SORT = "{type: sort, by: n}, ";

    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeEach
    void makeTheWorkspace() throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String pipeline(String input, String stages) {
        return "stages: [{type: read-file, path: ~/" + input + "}, " + stages
                + ", {type: write-file, path: ~/out.csv, mode: replace}]";
    }

    private void writeRows(int count, IntFunction<String> value) throws IOException {
        workspace.write(
                "in.csv",
                IntStream.range(0, count)
                        .mapToObj(row -> "x," + value.apply(row) + ",1\n")
                        .collect(Collectors.joining("", "k,c,n\n", "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            10 9 10                   | k,'9','10' x,1,2
            1.50 1.5 2.0 -0.0         | k,'0','1.5','2' x,1,2,1
            'b' null '' 'a' 'B'       | k,empty,B,a,b,null x,1,1,1,1,1
            true false                | k,false,true x,1,1
            7 'seven' '7'             | k,'7',seven x,2,1
            null                      | k,null x,1
            """)
    void theFieldsAreTheValuesInTheirOrder(String values, String expected) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (String value : values.split(" ", -1)) {
            lines.append("{'k':'x','n':1,'c':").append(value).append("}\n");
        }
        workspace.write("in.jsonl", lines.toString().replace('\'', '"'));
        // After a sort the pivot has no sample to start from.
        for (String before : new String[] {"", SORT}) {
            workspace.run(pipeline("in.jsonl", before + PIVOT));
            assertThat(String.join(" ", workspace.lines("out.csv"))).isEqualTo(expected);
        }
    }

    @Test
    void lateValuesAreFoundInEverySplitAndLaterStagesMayNameThem() throws IOException {
        writeRows(60_000, row -> row == 30_000 ? "phone" : row == 59_000 ? "app" : "web");
        workspace.run(pipeline("in.csv", PIVOT), "-D", "mapreduce.input.fileinputformat.split.maxsize=100000");
        assertThat(workspace.lines("out.csv")).containsExactly("k,app,phone,web", "x,1,1,59998");
        workspace.run(pipeline("in.csv", PIVOT + ", {type: select, fields: [phone]}"));
        assertThat(workspace.lines("out.csv")).containsExactly("phone", "1");
        assertThat(workspace.refusal(2, pipeline("in.csv", PIVOT + ", {type: select, fields: [fax]}")))
                .contains("\"fax\"");
    }

    @Test
    void aRejectIsReportedAsItselfAndNotAsAMissingField() throws IOException {
        workspace.write("in.csv", "k,c,n\nx,web,1\nx,web,-1\nx,app,1\n");
        assertThat(workspace.refusal(
                        1,
                        pipeline(
                                "in.csv",
                                "{type: check, rules: {positive: n > 0}}, " + PIVOT
                                        + ", {type: select, fields: [app]}")))
                .contains("positive");
    }

    @Test
    void tooManyValuesAndOtherMistakesAreRefused() throws IOException {
        writeRows(1001, row -> "v" + row);
        assertThat(workspace.attempt(pipeline("in.csv", PIVOT)).err()).contains("more than 1000", "`values`");
        assertThat(workspace.refusal(1, pipeline("in.csv", SORT + PIVOT))).contains("more than 1000", "`values`");
        assertThat(workspace.refusal(2, pipeline("in.csv", SORT + PIVOT.replace("sum(n)", "sum(m)"))))
                .contains("\"m\"");
        writeRows(1, row -> "k");
        assertThat(workspace.refusal(2, pipeline("in.csv", PIVOT))).contains("two fields called \"k\"");
    }

    @Test
    void itNeedsNeitherKeysNorRecords() throws IOException {
        writeRows(2, row -> "v" + row);
        workspace.run(pipeline("in.csv", SORT + PIVOT.replace("keys: k, ", "")));
        assertThat(workspace.lines("out.csv")).containsExactly("v0,v1", "1,1");
        workspace.run(pipeline("in.csv", "{type: filter, where: n > 1}, " + PIVOT));
        assertThat(workspace.lines("out.csv")).containsExactly("k");
    }

    @Test
    void aPreviewHasTheValuesOfItsSample() throws IOException {
        writeRows(2, row -> "v" + row);
        Workspace.Result preview = workspace.weir(
                "preview",
                workspace
                        .pipeline(pipeline("in.csv", SORT + PIVOT + ", {type: derive, fields: {both: v0 + v1}}"))
                        .toString(),
                "--json");
        assertThat(preview.status()).as(preview.err()).isZero();
        assertThat(preview.out().replaceAll("\\s", "")).contains("\"v0\":1,\"v1\":1,\"both\":2");
    }

    @Test
    void withValuesTheReportCountsTheRecordsInNone() throws IOException {
        workspace.write("in.csv", "k,c,n\nx,web,1\nx,app,2\ny,,4\ny,fax,8\n");
        Workspace.Result result = workspace.run(pipeline("in.csv", PIVOT.replace("keys", "values: [web, app], keys")));
        assertThat(result.report().at("/stages/wide/unlisted").asLong()).isEqualTo(2);
        assertThat(workspace.lines("out.csv")).containsExactlyInAnyOrder("k,web,app", "x,1,2", "y,,");
    }
}
