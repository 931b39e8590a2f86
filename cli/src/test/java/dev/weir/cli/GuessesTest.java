package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run gives what a look at the whole input would give, with exact counts, however late a guess fails. */
class GuessesTest {
    private static final String SPLITS = "-Dmapreduce.input.fileinputformat.split.maxsize=20000";
    private static final String ROWS = "1,2\n".repeat(20_000);

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String pipeline(String file, String stage) {
        return "stages: [{name: in, type: read-file, path: ~/" + file + "}, {name: middle, type: " + stage
                + "}, {type: write-file, path: ~/out.jsonl}]";
    }

    @Test
    void aLateFractionCounts() throws IOException {
        workspace.write("in.csv", "id,kg\n" + ROWS + "2,0.75\n" + ROWS);
        Workspace.Result result = workspace.run(pipeline("in.csv", "group-by, aggregates: {kg: sum(kg)}"), SPLITS);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'kg':80000.75}");
        assertThat(result.counts("in")).isEqualTo("40001 in, 40001 out, 0 errors");
    }

    @Test
    void aPipelineThatOnlyTheWholeInputMakesValidRuns() throws IOException {
        workspace.write("in.csv", "id,code\n" + ROWS + "2,B7\n");
        workspace.run(pipeline("in.csv", "filter, where: code like 'B%'"), SPLITS);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'id':2,'code':'B7'}");
    }

    @Test
    void aPipelineThatTheWholeInputMakesInvalidFailsAndNamesTheValue() throws IOException {
        workspace.write("in.csv", "id,kg\n" + ROWS + "2,heavy\n");
        assertThat(workspace.refusal(1, pipeline("in.csv", "group-by, aggregates: {kg: sum(kg)}"), SPLITS))
                .contains("\"heavy\"", "needs a number");
    }

    @Test
    void aLateJsonFieldIsAWarningForValidateAndThereForTheRun() throws IOException {
        workspace.write("in.jsonl", "{\"id\":1}\n".repeat(20_000) + "{\"id\":2,\"geo\":{\"zone\":\"b\"}}\n");
        String yaml = pipeline("in.jsonl", "filter, where: geo.zone = 'b'");
        Workspace.Result validated =
                workspace.weir("validate", workspace.pipeline(yaml).toString());
        assertThat(validated.status()).isZero();
        assertThat(validated.err()).contains("warning", "geo");
        assertThat(workspace.refusal(2, yaml.replace("geo.zone", "geo.zoen"))).contains("Did you mean \"geo.zone\"?");

        workspace.run(yaml, SPLITS);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'id':2,'geo':{'zone':'b'}}");
    }

    @Test
    void whatASplitMisreadInsideQuotesIsNeitherRejectedNorCounted() throws IOException {
        workspace.write("in.csv", "id,note\n" + ("7,\"" + "x,y,z\n".repeat(500) + "\"\n").repeat(60));
        Workspace.Result result = workspace.run(
                pipeline("in.csv", "group-by, aggregates: {ids: sum(id), size: max(length(note))}"), SPLITS);
        assertThat(workspace.lines("out.jsonl")).containsExactly("{'ids':420,'size':3000}");
        assertThat(result.counts("in")).isEqualTo("60 in, 60 out, 0 errors");
    }
}
