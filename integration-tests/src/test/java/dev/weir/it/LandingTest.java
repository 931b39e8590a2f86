package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LandingTest {
    private static final String LOAD = """
    stages:
      - {name: in, type: read-file, path: ~/landing, mark: ~/mark, file-field: file, dataset: landed, if-changed: fail}
      - {type: derive, fields: {n: n + 0, file: "regexp_replace(file, '.*/landing/', '')"}}
      - {type: write-file, path: ~/log, format: jsonl, mode: append}
    """;

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private void land(String name, int n) throws IOException {
        Files.createDirectories(workspace.path("landing/" + name).getParent());
        Files.setLastModifiedTime(workspace.write("landing/" + name, "n\n" + n + "\n"), FileTime.fromMillis(1_000_000));
    }

    private List<String> loaded() throws IOException {
        return workspace.lines("log").stream()
                .map(line -> line.replaceAll("[{}']|n':|file':", ""))
                .sorted()
                .toList();
    }

    @Test
    void eachFileIsLoadedOnceWhateverItsNameOrTime() throws IOException {
        Files.createDirectories(workspace.path("landing"));
        workspace.run(LOAD);
        land("m.csv", 1);
        workspace.run(LOAD);
        assertThat(workspace.run(LOAD).counts("in")).startsWith("0 in");
        land("a.csv", 2);
        land("late/m.csv", 3);
        Files.move(workspace.path("landing/m.csv"), workspace.path("away"));
        workspace.run(LOAD);
        Files.move(workspace.path("away"), workspace.path("landing/m.csv"));
        workspace.run(LOAD);

        assertThat(loaded()).containsExactly("1,m.csv", "2,a.csv", "3,late/m.csv");
        assertThat(workspace
                        .weir("query", "select count(*) as n from landed", "--format", "csv")
                        .out())
                .as("the dataset has no mark")
                .isEqualTo("n\n3\n");
    }

    @Test
    void aFailedRunMovesNoMarkAndADeadOneLoadsNothingTwice() throws Exception {
        land("a.csv", 1);
        workspace.write("landing/b.csv", "n\n1,2\n");
        workspace.refusal(1, LOAD);
        land("b.csv", 2);
        InjectedFaultsTest.dieAt("staged", workspace, LOAD, Map.of());
        workspace.run(LOAD);
        workspace.run(LOAD);

        assertThat(loaded()).containsExactly("1,a.csv", "2,b.csv");
    }

    @ParameterizedTest
    @CsvSource({"skip, 1", "read, 2"})
    void aChangedFileFailsUntilTheUserChooses(String choice, int rows) throws IOException {
        land("a.csv", 1);
        workspace.run(LOAD);
        land("a.csv", 22);

        assertThat(workspace.refusal(2, LOAD)).contains("a.csv changed", "if-changed: skip", "if-changed: read");
        workspace.run(LOAD.replace("if-changed: fail", "if-changed: " + choice));
        workspace.run(LOAD);
        assertThat(loaded()).hasSize(rows);
    }

    @Test
    void aMarkThatIsCutShortIsRefused() throws IOException {
        land("a.csv", 1);
        land("b.csv", 2);
        workspace.run(LOAD);
        workspace.write("mark", Files.readString(workspace.path("mark")).substring(0, 34) + "\n");

        assertThat(workspace.refusal(2, LOAD)).contains("damaged");
    }

    @Test
    void aPartitionThatAFilterSkipsStaysNew() throws IOException {
        land("day=2024-06-01/a.csv", 1);
        land("day=2024-06-02/a.csv", 2);
        String daily = LOAD.replace(
                "  - {type: derive",
                "  - {type: filter, where: 'day = ${run:date}'}\n  - {type: assert, rules: {positive: min(n) > 0}}\n  - {from: stage2, type: derive");
        for (String day : List.of("2024-06-01", "2024-06-02", "2024-06-02")) {
            workspace.run(daily, "--at", day);
        }

        assertThat(loaded()).extracting(row -> row.charAt(0)).containsExactly('1', '2');
    }
}
