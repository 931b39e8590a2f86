package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run that is retried appends its records once, and a run of other work always appends. */
class RetriesTest {
    private static final String APPEND = """
            params: {least: 0}
            stages:
              - {name: in, type: read-file, path: ~/in.csv, schema: {id: long}}
              - {name: kept, type: filter, where: "id >= ${least}"}
              - {name: log, type: write-file, path: ~/log, format: jsonl, mode: append}
            """;
    private static final String[] MONDAY = {"--at", "2024-06-03"};

    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private int rows(String name) throws IOException {
        return workspace.lines(name).size();
    }

    private void appendOnMonday(String pipeline) throws IOException {
        workspace.write("in.csv", "id,k\n1,a\n2,b\n3,b\n");
        workspace.run(pipeline, MONDAY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --at 2024-06-03                | 3
            --at 2024-06-03T00:00:00Z      | 3
            --from 2024-06-03 --to 2024-06-03 | 3
            --at 2024-06-03 --again        | 6
            --at 2024-06-04                | 6
            --at 2024-06-03 -p least=0     | 3
            --at 2024-06-03 -p least=1     | 6
            -p least=0                     | 6
            """)
    void onlyTheSameTimeAndParametersMakeARetry(String options, int expected) throws IOException {
        appendOnMonday(APPEND);
        Workspace.Result second = workspace.run(APPEND, options.split(" "));

        assertThat(rows("log")).isEqualTo(expected);
        assertThat(second.err().contains("adds nothing")).isEqualTo(expected == 3);
    }

    @Test
    void aRetryIsKnownByWhatDecidesItsRecords() throws IOException {
        String partitioned = APPEND.replace("mode: append", "mode: append, partition-by: [k]");
        appendOnMonday(partitioned);

        Files.setLastModifiedTime(workspace.path("in.csv"), FileTime.fromMillis(1000));
        workspace.run(
                "# With more memory.\nsettings: {hadoop: {mapreduce.map.memory.mb: 4096}}\n" + partitioned, MONDAY);
        assertThat(rows("log")).isEqualTo(3);

        workspace.write("in.csv", "id,k\n4,a\n5,b\n6,b\n");
        Files.setLastModifiedTime(workspace.path("in.csv"), FileTime.fromMillis(1000));
        workspace.run(partitioned, MONDAY);
        assertThat(rows("log")).isEqualTo(6);

        workspace.run(partitioned.replace(">=", ">"), MONDAY);
        assertThat(rows("log")).isEqualTo(9);
    }

    @Test
    void anAppendWhoseFilesWereDeletedIsMadeAgain() throws IOException {
        appendOnMonday(APPEND);
        org.apache.commons.io.FileUtils.cleanDirectory(workspace.path("log").toFile());
        workspace.run(APPEND, MONDAY);

        assertThat(rows("log")).isEqualTo(3);
    }

    @Test
    void eachSinkIsJudgedByItsOwnInput() throws IOException {
        String several = APPEND + """
                  - {name: first, type: write-file, from: in, path: ~/first.csv}
                  - {name: other, type: read-file, path: ~/other.csv}
                  - {name: more, type: write-file, path: ~/more, format: jsonl, mode: append}
                  - {name: latest, type: write-file, from: other, path: ~/latest.jsonl, mode: replace}
                """;
        workspace.write("other.csv", "n\n1\n");
        appendOnMonday(several);
        workspace.write("other.csv", "n\n2\n");
        Workspace.Result second = workspace.run(several, MONDAY);

        assertThat(second.counts("log")).isEqualTo("3 in, 0 out, 0 errors");
        assertThat(rows("log")).isEqualTo(3);
        assertThat(workspace.lines("more")).containsExactlyInAnyOrder("{'n':1}", "{'n':2}");
        assertThat(workspace.lines("latest.jsonl")).containsExactly("{'n':2}");
    }

    @Test
    void aPipelineThatReadsWhatItAppendsToIsStillRecognised() throws IOException {
        String copying = """
                stages:
                  - {type: read-file, path: ~/log}
                  - {type: write-file, path: ~/log, format: jsonl, mode: append}
                """;
        appendOnMonday(APPEND);
        workspace.run(copying, MONDAY);
        workspace.run(copying, MONDAY);

        assertThat(rows("log")).isEqualTo(6);
    }

    @Test
    void aRetryRunsTheActionsOnlyIfTheyHadFailed() throws Exception {
        String url = "jdbc:sqlite:" + workspace.path("loads.db");
        String acting = APPEND + "after: [{type: sql, url: '" + url + "', statement: 'insert into loads values (1)'}]";
        workspace.write("in.csv", "id\n1\n");
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            assertThat(workspace.attempt(acting, MONDAY).err()).contains("The outputs are published, but the action");
            statement.execute("create table loads (n integer)");
            workspace.run(acting, MONDAY);
            workspace.run(acting, MONDAY);

            assertThat(statement.executeQuery("select count(*) from loads").getInt(1))
                    .isEqualTo(1);
        }
        assertThat(rows("log")).isEqualTo(1);
    }

    /** The first run's part is put back into its hidden folder, as a kill just after the commit leaves it. */
    @ParameterizedTest
    @CsvSource({"false, 3", "true, 4"})
    void aRunWithNoTimeOfItsOwnDoesNotRepeatTheDeadRunThatItFinishes(boolean inputChanges, int expected)
            throws IOException {
        workspace.write("in.csv", "id\n1\n2\n3\n");
        String dead = ".log.weir/" + workspace.run(APPEND).report().get("runId").asText();
        workspace.write(dead + "/journal", "weir journal 1\nAPPEND file:" + workspace.path("log") + "\n");
        Files.move(workspace.path("log"), workspace.path(dead + "/staged"));
        if (inputChanges) {
            workspace.write("in.csv", "id\n4\n");
        }

        assertThat(workspace.run(APPEND).err()).contains("Finished publishing");
        assertThat(rows("log")).isEqualTo(expected);
    }

    @Test
    void aDeployedAppIsRetriedInTheSameWay() throws IOException {
        workspace.write("in.csv", "id\n1\n");
        assertThat(workspace
                        .weir(
                                "deploy",
                                workspace.pipeline("name: load\n" + APPEND).toString())
                        .status())
                .isZero();
        for (String options : List.of("", "", " --again")) {
            assertThat(workspace
                            .weir(("start load --at 2024-06-03" + options).split(" "))
                            .status())
                    .isZero();
        }

        assertThat(rows("log")).isEqualTo(2);
    }

    @Test
    void newRowsDoNotTakeThePlaceOfAPartitionsOldOnes() throws Exception {
        String url = "jdbc:sqlite:" + workspace.path("shop.db");
        String load = """
                stages:
                  - {type: read-jdbc, url: '%s', table: t, incremental: id, mark: ~/t.mark}
                  - {type: write-file, path: ~/lake, format: jsonl, partition-by: day, mode: replace-partitions}
                """.formatted(url);
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("create table t (id integer primary key, day integer)");
            for (String row : List.of("1, 1", "2, 2")) {
                statement.execute("insert into t values (" + row + ")");
                workspace.run(load);
            }
            statement.execute("insert into t values (3, 2)");
        }
        assertThat(workspace.refusal(1, load)).contains("Will not replace lake/day=2");

        Files.delete(workspace.path("t.mark"));
        workspace.run(load);
        assertThat(workspace.lines("lake")).containsExactly("{'id':1}", "{'id':2}", "{'id':3}");
    }

    @Test
    void aFileThatTheFirstRunDidNotWriteIsNotTakenForItsOutput() throws IOException {
        appendOnMonday(APPEND);
        workspace.write("report.csv", "stale");

        assertThat(workspace.refusal(1, APPEND + "  - {type: write-file, from: in, path: ~/report.csv}", MONDAY))
                .contains("already exists");
    }
}
