package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many files, many partitions and many columns, each in a process with a heap of 1 GB. */
class ScaleTest {
    private Workspace workspace;

    @TempDir
    Path folder;

    @BeforeEach
    void makeWorkspace() throws IOException {
        workspace = Commands.workspace(folder);
    }

    private void run(String yaml) throws Exception {
        List<String> command = Jars.launcher();
        command.add(1, "-Xmx1g");
        command.addAll(List.of("run", workspace.pipeline(yaml).toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("WEIR_HOME", folder.resolve("home").toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    @Test
    @OnRequest
    void twentyThousandSmallFiles() throws Exception {
        for (int i = 0; i < 20_000; i++) {
            workspace.write("in/" + i + ".csv", "n,s\n" + i + ",x\n");
        }
        run(
                "stages: [{type: read-file, path: ~/in}, {type: group-by, aggregates: {n: sum(n)}}, {type: write-file, path: ~/o.csv}]");
        assertThat(workspace.lines("o.csv")).containsExactly("n", "199990000");
    }

    @Test
    @OnRequest
    void fiveThousandPartitionsGetOneFileEach() throws Exception {
        workspace.write(
                "in.csv",
                IntStream.range(0, 50_000)
                        .mapToObj(i -> i + "," + i % 5000)
                        .collect(Collectors.joining("\n", "n,k\n", "\n")));
        run(
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/p, format: parquet, partition-by: k}]");
        assertThat(Queries.run(
                        Queries.DUCKDB,
                        "select count(*), count(distinct filename), bool_and(n % 5000 = k) from read_parquet('"
                                + workspace.path("p") + "/*/*', filename = true)"))
                .containsExactly("50000|5000|true");
    }

    @Test
    @OnRequest
    void twoThousandColumnsThroughEveryFormat() throws Exception {
        workspace.write(
                "o.csv",
                IntStream.range(0, 1001)
                        .mapToObj(row -> IntStream.range(0, 2000)
                                .mapToObj(
                                        column -> row == 0 ? "c" + column : (column % 2 == 0 ? "" : "v") + row * column)
                                .collect(Collectors.joining(",")))
                        .collect(Collectors.joining("\n", "", "\n")));
        List<String> names = List.of("o.csv", "o.parquet", "o.orc", "o.avro", "back.csv");
        for (int i = 1; i < names.size(); i++) {
            run("stages: [{type: read-file, path: ~/" + names.get(i - 1) + "}, {type: write-file, path: ~/"
                    + names.get(i) + "}]");
        }
        assertThat(workspace.path("back.csv")).hasSameBinaryContentAs(workspace.path("o.csv"));
    }
}
