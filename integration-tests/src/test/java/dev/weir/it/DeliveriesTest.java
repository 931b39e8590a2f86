package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as partners want them back. */
class DeliveriesTest {
    private Workspace workspace;

    @BeforeEach
    void makeWorkspace(@TempDir Path folder) throws IOException {
        workspace = Commands.workspace(folder);
    }

    private static String copy(String from, String sink) {
        return "stages: [{type: read-file, path: ~/" + from + "}, {type: write-file, " + sink + "}]";
    }

    @Test
    void aWorkbookGivesBackEveryValue() throws IOException {
        String csv = """
     t,code,n,long,amount,day,old,at,clock,ok
     =1+1,007,2,9007199254740993,1.50,2024-02-29,1815-06-18,2024-03-01T12:34:56.789,18:00:01,true
     " a&<b>_x0041_\u0007\n",123,,1,0.1234567890123456789,,1900-03-01,2024-03-01T00:00:00.000001,,false
     """;
        workspace.write("in.csv", csv);
        workspace.run(copy("in.csv", "path: ~/o.xlsx, sheet: Q1 & Q2"));
        workspace.run(copy("o.xlsx, sheet: Q1 & Q2", "path: ~/back.csv"));

        assertThat(workspace.path("back.csv")).hasContent(csv);
    }

    @Test
    void theTasksOfAWorkbookAreJoinedAndTooManyRowsFail() throws IOException {
        workspace.write(
                "in.csv",
                "n\n" + IntStream.range(0, 3000).mapToObj(n -> n + "\n").collect(Collectors.joining()));
        workspace.run(copy("in.csv", "path: ~/o.xlsx"), "-Dmapreduce.input.fileinputformat.split.maxsize=4000");
        workspace.run(copy("o.xlsx", "path: ~/back.csv"));
        assertThat(workspace.path("back.csv")).hasSameTextualContentAs(workspace.path("in.csv"));

        workspace.write("in.csv", "n\n" + "1\n".repeat(1_048_576));
        assertThat(workspace.refusal(
                        1,
                        copy("in.csv", "path: ~/many.xlsx"),
                        "-Dmapreduce.input.fileinputformat.split.maxsize=1500000"))
                .contains("at most 1048576 rows");
    }

    @Test
    void textForHiveHasNoHeaderAndNoQuotesAndReadsBackByName() throws IOException {
        workspace.write("in.csv", "a,b\n1,\n2,\" say \"\"hi\"\"\"\n");
        String sink =
                "path: ~/o, format: csv, header: false, null-value: '\\N', quotes: false, delimiter: '|', mode: append, dataset: hive";
        workspace.run(copy("in.csv", sink));

        assertThat(workspace.lines("o")).containsExactly("1|\\N", "2| say 'hi'");
        assertThat(workspace
                        .weir("query", "select * from hive", "--format", "csv")
                        .out())
                .contains(Files.readString(workspace.path("in.csv")));
        Map.of("a,b\n1,x|y\n", "delimiter", "a,b\n1,x\n2,\\N\n", "as a null is", "a\n1\n", "have 2 columns")
                .forEach((csv, message) -> org.junit.jupiter.api.Assertions.assertDoesNotThrow(() -> {
                    workspace.write("in.csv", csv);
                    assertThat(workspace.attempt(copy("in.csv", sink)).err()).contains(message);
                }));
        assertThat(workspace.lines("o")).hasSize(2);

        // A quote at the start of such a file opens no cell.
        workspace.write("in.csv", "a,b\n3,x\n");
        workspace.write("q/part-0.csv", "\"1|y\n");
        workspace.run(copy("in.csv", sink.replace("~/o", "~/q").replace("hive", "other")));
        assertThat(workspace.lines("q")).containsExactlyInAnyOrder("'1|y", "3|x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "jsonl, compression: gzip", "parquet", "avro", "orc", "xlsx"})
    void noFileIsLargerThanItsLimitAndTheOrderStays(String format) throws IOException {
        Random random = new Random(1);
        workspace.write(
                "in.csv",
                "n,t\n"
                        + IntStream.range(0, 20_000)
                                .mapToObj(n -> n + ",x" + Long.toHexString(random.nextLong()) + "\n")
                                .collect(Collectors.joining()));
        workspace.run(copy("in.csv", "path: ~/o, max-file-size: 100KB, format: " + format));
        workspace.run(copy("o", "path: ~/back.csv"));

        assertThat(workspace.path("o").toFile().listFiles(file -> file.getName().startsWith("part-")))
                .hasSizeBetween(3, 12)
                .allMatch(file -> file.length() <= 100_000);
        assertThat(workspace.path("back.csv")).hasSameTextualContentAs(workspace.path("in.csv"));
    }

    @Test
    void aPipeHasOnlyRecordsOnStandardOutput() throws Exception {
        List<String> command = Jars.launcher();
        command.addAll(List.of(
                "run",
                workspace
                        .pipeline(
                                "stages: [{type: read-file, path: '-', format: csv}, {type: derive, fields: {n: n * 2}}, {type: write-file, path: '-', format: jsonl}]")
                        .toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(workspace.write("in", "n\n1\n2\n").toFile());
        builder.environment().put("WEIR_HOME", workspace.home().toString());
        Process process = builder.start();

        assertThat(process.getInputStream()).hasContent("{\"n\":2}\n{\"n\":4}\n");
        assertThat(new String(process.getErrorStream().readAllBytes(), UTF_8)).contains("stage3");
        assertThat(process.waitFor()).isZero();
        assertThat(workspace.home().resolve("scratch").toFile().list()).noneMatch(name -> name.startsWith("pipes"));
    }
}
