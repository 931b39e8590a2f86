package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A backfill keeps the rejects of every day, and only those of its own days. */
class BackfillTest {
    private static final String[] DAYS = {"--from", "2024-06-01", "--to", "2024-06-05"};

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    /** The first and the fourth day have no rejects. */
    private String pipeline(String rejects) throws IOException {
        for (int day = 1; day <= 5; day++) {
            workspace.write(
                    "in-2024-06-0" + day + ".csv", "id\n" + day + (day == 1 || day == 4 ? "\n" : "\nbad" + day + "\n"));
        }
        return """
                stages:
                  - {name: in, type: read-file, path: "~/in-${run:date}.csv", schema: {id: long}}
                  - {name: out, type: write-file, path: "~/out/${run:date}.csv", mode: replace}
                """ + rejects;
    }

    private List<String> rejectsIn(String source) throws IOException {
        workspace.run("stages: [{" + source
                + "}, {type: select, fields: [record]}, {type: write-file, path: ~/read.txt, mode: replace}]");
        return workspace.lines("read.txt");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"bad.jsonl", "bad.json", "bad.csv.gz", "bad.parquet", "bad.avro", "bad.orc", "bad, format: jsonl"
            })
    void aHandlerThatReplacesKeepsEveryDay(String path) throws IOException {
        String pipeline = pipeline("errors: {type: write-file, mode: replace, path: ~/" + path + "}");
        workspace.run(pipeline, "--at", "2024-06-05");
        workspace.run(pipeline, DAYS);

        assertThat(rejectsIn("type: read-file, path: ~/" + path)).containsExactlyInAnyOrder("bad2", "bad3", "bad5");
    }

    @Test
    void soDoesASinkThatIsFedByRejects() throws IOException {
        workspace.run(pipeline("""
                  - {type: select, from: in.errors, fields: [record]}
                  - {type: write-file, path: ~/bad.csv, mode: replace}
                """), DAYS);

        assertThat(workspace.lines("bad.csv")).containsExactly("record", "bad2", "bad3", "bad5");
    }

    @Test
    void aHandlerWithAPathForEachDayReplacesThatDay() throws IOException {
        String pipeline = pipeline("errors: {type: write-file, mode: replace, path: '~/bad/${run:date}.jsonl'}");
        workspace.run(pipeline, DAYS);
        workspace.run(pipeline, DAYS);

        assertThat(rejectsIn("type: read-file, path: ~/bad")).containsExactly("bad2", "bad3", "bad5");
    }

    @Test
    void goingOnAsTheMessageSaysKeepsTheDaysBefore() throws IOException {
        String pipeline = pipeline("errors: {type: write-file, mode: replace, path: ~/bad.jsonl}");
        Files.move(workspace.path("in-2024-06-03.csv"), workspace.path("late"));
        String advice = workspace
                .attempt(pipeline, DAYS)
                .err()
                .split("To go on from that day: ")[1]
                .strip();
        Files.move(workspace.path("late"), workspace.path("in-2024-06-03.csv"));
        workspace.run(pipeline, advice.split(" "));

        assertThat(rejectsIn("type: read-file, path: ~/bad.jsonl")).containsExactly("bad2", "bad3", "bad5");
    }

    @Test
    void aBackfillThatIsWidenedKeepsTheRejectsOfTheDaysThatItHadAppended() throws IOException {
        String pipeline = pipeline("errors: {type: write-file, mode: replace, path: ~/bad.jsonl}")
                .replace("\"~/out/${run:date}.csv\", mode: replace", "~/log, format: jsonl, mode: append");
        workspace.run(pipeline, "--from", "2024-06-03", "--to", "2024-06-05");
        workspace.run(pipeline, DAYS);

        assertThat(workspace.lines("log")).hasSize(5);
        assertThat(rejectsIn("type: read-file, path: ~/bad.jsonl")).containsExactly("bad2", "bad3", "bad5");
    }

    @Test
    void aDayThatIsNoDateIsRefusedInPlainWords() throws IOException {
        Workspace.Result result = workspace.attempt(pipeline(""), "--from", "june", "--to", "2024-06-05");

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("\"june\" is not a day").doesNotContain("java.");
    }
}
