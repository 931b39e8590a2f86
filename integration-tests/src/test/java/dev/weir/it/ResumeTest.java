package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    /** Notes each task that opens it, and fails while a file is there. */
    static final String WITNESS = """
            public final class Witness implements Plugin<Witness.Config> {
                @Stage(type = "witness", doc = "", example = "")
                public record Config(@Property("") String file) {}

                public StagePlan plan(Config config, StageContext context) {
                    String file = config.file();
                    Transform witness = (task, input) -> {
                        Files.writeString(Path.of(file), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                        if (Files.exists(Path.of(file + ".broken"))) {
                            throw new java.io.IOException("broken");
                        }
                        while (Files.exists(Path.of(file + ".wait"))) {
                            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
                        }
                        return (event, emitter) -> emitter.emit(event);
                    };
                    return StagePlan.of(witness, context.input(), FieldFlow.passing(context.input()));
                }
            }
            """;

    private static final String PIPELINE = """
            params: {least: 0}
            errors: {type: write-file, path: ~/bad, format: jsonl, mode: append}
            stages:
              - {name: in, type: read-file, path: ~/in.csv, schema: {n: long}}
              - {type: witness, file: ~/../first}
              - {type: filter, where: "n > ${least}"}
              - {name: sums, type: group-by, keys: k, aggregates: {n: sum(n)}}
              - {name: raw, type: write-file, path: ~/sums, format: jsonl, mode: append}
              - {type: sort, from: sums, by: n}
              - {type: witness, file: ~/../second}
              - {type: derive, fields: {day: "${run:date}"}}
              - {name: out, type: write-file, path: ~/out.csv}
            """;

    @TempDir
    static Path jars;

    private static Path witness;

    @TempDir
    Path folder;

    private Workspace workspace;

    @BeforeAll
    static void buildThePlugin() throws IOException {
        witness = Jars.plugin("Witness", WITNESS, jars);
    }

    @BeforeEach
    void install() throws IOException {
        workspace = Commands.workspace(folder);
        Files.copy(
                witness,
                Files.createDirectories(workspace.home().resolve("plugins")).resolve("witness.jar"));
        workspace.write("in.csv", "k,n\na,1\na,5\nb,2\nb,x\n");
    }

    private String fail() throws IOException {
        Files.createFile(folder.resolve("second.broken"));
        String message = workspace.refusal(1, PIPELINE, "-p", "least=1", "--at", "2020-02-02");
        Files.delete(folder.resolve("second.broken"));
        assertThat(message).contains("With `--resume ");
        return message.replaceAll("(?s).*--resume (\\S+)`.*", "$1");
    }

    private void assertResumed(Workspace.Result result) throws IOException {
        assertThat(result.err()).contains("Skipping 1 of 2 jobs");
        assertThat(folder.resolve("first")).hasContent("x");
        assertThat(result.counts("in")).isEqualTo("4 in, 3 out, 1 errors");
        assertThat(workspace.lines("out.csv")).containsExactly("k,n,day", "b,2,2020-02-02", "a,5,2020-02-02");
        assertThat(workspace.lines("sums")).containsExactlyInAnyOrder("{'k':'a','n':5}", "{'k':'b','n':2}");
        assertThat(workspace.lines("bad")).hasSize(1);
        assertThat(workspace.contents().keySet()).noneMatch(name -> name.startsWith("."));
        assertThat(workspace.home().resolve("scratch").toFile().list()).containsExactly("markers");
    }

    @Test
    void itSkipsTheJobsThatFinishedAndKeepsTheirCountsRowsAndParameters() throws IOException {
        String failed = fail();
        assertResumed(workspace.run(PIPELINE, "--resume", failed));
        assertThat(workspace.refusal(1, PIPELINE, "--resume", failed)).contains("nothing to resume");
    }

    @Test
    void aPivotKeepsTheValuesThatItHadFound() throws IOException {
        String pipeline = """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {type: distinct}
                  - {type: pivot, column: k, aggregate: count(*)}
                  - {type: sort, by: a}
                  - {type: witness, file: ~/../second}
                  - {type: write-file, path: ~/out.csv}
                """;
        Path broken = Files.createFile(folder.resolve("second.broken"));
        String failed = workspace.refusal(1, pipeline).replaceAll("(?s).*--resume (\\S+)`.*", "$1");
        Files.delete(broken);
        assertThat(workspace.run(pipeline, "--resume", failed).err())
                .contains("Skipping 2 of 3 jobs")
                .doesNotContain("Planning again");
        assertThat(workspace.lines("out.csv")).containsExactly("a,b", "2,2");
    }

    @Test
    void itGoesOnAfterAKillThatTheHistoryHasClearedUp() throws Exception {
        Files.createFile(folder.resolve("second.wait"));
        List<String> command = Jars.launcher();
        command.addAll(List.of("run", workspace.pipeline(PIPELINE).toString(), "-p", "least=1", "--at", "2020-02-02"));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("WEIR_HOME", workspace.home().toString());
        Process process = builder.start();
        try {
            while (!Files.exists(folder.resolve("second"))
                    || !workspace.weir("runs", "--json").out().contains("\"read\":4")) {
                assertThat(process.waitFor(50, TimeUnit.MILLISECONDS)).isFalse();
            }
        } finally {
            process.destroyForcibly().waitFor();
        }
        Files.delete(folder.resolve("second.wait"));
        JsonNode dead = workspace.weir("runs", "--json").report().get(0);
        assertThat(dead.get("status").asText()).isEqualTo("FAILED");
        assertThat(workspace.contents()).containsOnlyKeys("", "in.csv");
        // Only the same build may resume it, and this process has the classes without their jar.
        command.addAll(List.of("--json", "--resume", dead.get("runId").asText()));
        Process again = builder.start();
        assertResumed(new Workspace.Result(
                again.waitFor(),
                new String(again.getInputStream().readAllBytes(), UTF_8),
                new String(again.getErrorStream().readAllBytes(), UTF_8)));
    }

    @Test
    void itRefusesIfTheInputTheFileOrAParameterHasChanged() throws IOException {
        String failed = fail();
        assertThat(workspace.refusal(1, PIPELINE.replace("n > ", "n >= "), "--resume", failed))
                .contains("another file");
        assertThat(workspace.refusal(1, PIPELINE, "--resume", failed, "-p", "least=2"))
                .contains("other parameters");
        workspace.write("in.csv", "k,n\na,1\na,6\nb,2\nb,x\n");
        assertThat(workspace.refusal(1, PIPELINE, "--resume", failed)).contains("the input of \"in\" has changed");
        workspace.run(PIPELINE, "-p", "least=1");
        assertThat(workspace.home().resolve("scratch"))
                .as("a fresh run clears it away")
                .isEmptyDirectory();
    }

    @Test
    void aJobWhoseOutputIsNoLongerWholeRunsAgain() throws IOException {
        String failed = fail();
        try (Stream<Path> files = Files.walk(workspace.home().resolve("scratch"))) {
            Files.delete(files.filter(file -> file.getFileName().toString().startsWith("part-r"))
                    .findFirst()
                    .orElseThrow());
        }
        assertThat(workspace.run(PIPELINE, "--resume", failed).err()).contains("Skipping 0 of 2");
        assertThat(workspace.lines("sums")).hasSize(2);
    }

    @Test
    void whenHBaseGoesAwayMidRunItsRowsComeLaterAndNoOtherOutputIsDoubled() throws Exception {
        String database = Postgres.newDatabase();
        String[] options = Stream.concat(
                        HBase.properties().entrySet().stream()
                                .filter(each -> each.getKey().startsWith("hbase"))
                                .map(each -> "-D" + each),
                        Stream.of("-Dhbase.client.retries.number=1"))
                .toArray(String[]::new);
        String pipeline = """
                stages:
                  - {type: read-file, path: ~/in.csv}
                  - {name: seen, type: witness, file: ~/../first}
                  - {name: table, type: write-jdbc, url: "%s", user: weir, password: %s, table: t, mode: append}
                  - {name: files, type: write-file, from: seen, path: ~/o, format: jsonl, mode: append}
                  - {name: cells, type: write-hbase, from: seen, table: away, key: n, family: d}
                """.formatted(database, Postgres.PASSWORD);
        HBase.create("away");
        Files.createFile(folder.resolve("first.wait"));
        FutureTask<Workspace.Result> run = new FutureTask<>(() -> workspace.attempt(pipeline, options));
        new Thread(run).start();
        while (!Files.exists(folder.resolve("first")) && !run.isDone()) {
            Thread.sleep(10);
        }
        Workspace.Result failed = HBase.whileAway(() -> {
            Files.delete(folder.resolve("first.wait"));
            return run.get();
        });
        assertThat(failed.err()).contains("What these stages wrote stands: table, files", "Nothing is lost");

        Files.delete(workspace.path("in.csv"));
        String written = "last-run:" + failed.report().get("runId").asText();
        assertThat(workspace.weir("search", written).out()).doesNotContain("away");
        assertThat(workspace
                        .run(
                                pipeline,
                                Stream.concat(
                                                Stream.of(options).limit(options.length - 1),
                                                Stream.of(
                                                        "--resume",
                                                        failed.report()
                                                                .get("runId")
                                                                .asText()))
                                        .toArray(String[]::new))
                        .counts("cells"))
                .isEqualTo("4 in, 4 out, 0 errors");
        assertThat(workspace.lines("o")).hasSize(4);
        assertThat(workspace.weir("search", written).out()).contains("away");
        assertThat(Queries.run(
                        Postgres.withLogin(database),
                        "select count(*), (select count(*) from pg_tables where tablename like 'weir%') from t"))
                .containsExactly("4|0");
        assertThat(workspace
                        .run("stages: [{name: in, type: read-hbase, table: away}, {type: write-log}]", options)
                        .counts("in"))
                .startsWith("4 in");
    }

    private static final String TWO_STEPS = """
  stages:
    - {name: in, type: read-file, path: ~/in.csv}
    - {type: write-jdbc, url: "jdbc:sqlite:~/1.db", table: t, mode: append}
    - {type: write-file, from: in, path: ~/lake, format: jsonl, mode: append}
    - {type: write-file, from: in, path: ~/pond, format: jsonl, mode: append}
  """;

    @Test
    void aRetryForTheSameLogicalTimeOnlyFinishesTheRun() throws Exception {
        InjectedFaultsTest.dieAt("APPLIED", workspace, TWO_STEPS, Map.of("run:time", "2020-02-02"));
        assertThat(workspace.run(TWO_STEPS, "--at", "2020-02-02").err()).contains("Finishing that, and no more");
        assertThat(workspace.lines("lake")).hasSize(4);
        assertThat(Queries.run("jdbc:sqlite:" + workspace.path("1.db"), "select count(*) from t"))
                .containsExactly("4");
    }

    @Test
    void someOfItsFilesAreNotPublishedWithoutTheOthers() throws Exception {
        InjectedFaultsTest.dieAt("APPLIED", workspace, TWO_STEPS, Map.of("run:time", "2020-02-02"));
        FileUtils.deleteDirectory(workspace.path(".pond.weir").toFile());
        assertThat(workspace.attempt(TWO_STEPS).err()).contains("What it had staged for pond has gone");
        assertThat(workspace.path("lake")).doesNotExist();
    }

    @Test
    void itIsFinishedBeforeAnotherRunWritesItsTableAndNeverIntoAnotherDatabase() throws Exception {
        String pipeline = """
  params: {day: 1}
  stages:
    - {name: in, type: read-file, path: ~/in.csv}
    - {type: write-jdbc, connection: one, table: t, mode: append}
    - {type: write-jdbc, from: in, url: "jdbc:sqlite:~/other.db", table: u, mode: append}
  """;
        connect("real");
        InjectedFaultsTest.dieAt("APPLIED", workspace, pipeline, Map.of());
        connect("trial");
        assertThat(workspace.attempt(pipeline, "-p", "day=2").err()).contains("leads elsewhere than it did then");
        connect("real");
        assertThat(workspace.run(pipeline, "-p", "day=2").err()).contains("Finished publishing");
        assertThat(Queries.run("jdbc:sqlite:" + workspace.path("real.db"), "select count(*) from t"))
                .containsExactly("8");
    }

    private void connect(String database) throws IOException {
        assertThat(workspace
                        .weir(
                                "connections",
                                "put",
                                "one",
                                workspace
                                        .pipeline("{type: jdbc, url: 'jdbc:sqlite:~/" + database + ".db'}")
                                        .toString())
                        .status())
                .isZero();
    }
}
