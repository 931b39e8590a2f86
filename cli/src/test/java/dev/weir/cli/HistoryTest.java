package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import dev.weir.service.Service;
import dev.weir.service.runs.Dispatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest extends ServedWithCommands {
    private static final String RETRIED =
            Rest.PICK.replace("in.csv", "late.csv") + "settings: {retries: {count: 1000, delay: 50ms}}\n";

    @Test
    void aCommandsRunIsKeptWithAllThatItDid() throws Exception {
        String yaml = """
                name: checked
                params: {least: 1}
                stages:
                  - {name: in, type: read-file, path: ~/in.csv}
                  - {name: sane, type: check, rules: {large: "n > ${least}"}}
                  - {name: out, type: write-file, path: ~/out.csv}
                errors: {type: write-log}
                """;
        JsonNode printed =
                workspace.run(yaml, "-p", "least=2", "--at", "2024-06-03").report();
        String id = printed.get("runId").asText();
        JsonNode run = rest.get(Rest.runsOf("checked") + "/" + id);
        assertThat(run.get("stages")).isEqualTo(printed.get("stages"));
        assertThat(run.get("params")).hasToString("{\"least\":\"2\",\"run:time\":\"2024-06-03\"}");
        assertThat(run.get("rejects")).hasToString("{\"sane\":{\"large\":2}}");
        assertThat(run.at("/files/in/paths/0").asText()).isEqualTo("file:" + workspace.path("in.csv"));
        assertThat(run.at("/tasks/0/stages/sane/in").asInt()).isEqualTo(3);
        assertThat(run.at("/rates/in").asInt()).isPositive();
        assertThat(Stream.of("read", "written", "rejected")
                        .map(key -> run.get(key).asInt()))
                .containsExactly(3, 1, 2);
        assertThat(weir("runs", "pipeline", id)).isEqualTo(Files.readString(folder.resolve("pipeline.yaml")));
        assertThat(weir("runs", "show", id)).contains("large=2", "SUCCEEDED");
        assertThat(weir("runs", "logs", "-f", id))
                .contains("The run has started.", "\"large\"")
                .endsWith("The run succeeded.\n");
        assertThat(weir("audit", "checked")).contains("RUN apps/checked", id);
        String failed = workspace
                .attempt(yaml + "settings: {log-level: error}")
                .report()
                .get("runId")
                .asText();
        assertThat(rest.get("runs?limit=1").findValuesAsText("runId")).containsExactly(failed);
        assertThat(rest.get("runs?before=" + failed).findValuesAsText("runId")).containsExactly(id);
        JsonNode log = rest.get("runs/" + failed + "/logs");
        assertThat(rest.get("runs/" + failed + "/logs?after="
                                + log.at("/0/cursor").asText())
                        .findValuesAsText("level"))
                .containsExactly("ERROR");
    }

    @Test
    void runsPastTheLimitWaitAndCanBeStopped() throws Exception {
        serve(Map.of(Dispatcher.AT_ONCE, "1"));
        rest.put("apps/endless", Rest.ENDLESS);
        rest.put("apps/pick", Rest.PICK);
        Map<String, String> before = workspace.contents();
        String endless = rest.start("endless", "");
        String cancelled = rest.start("pick", "");
        String waiting = rest.start("pick", "{'params': {'least': 2}}");
        rest.put("apps/pick", Rest.PICK.replace("n > $", "n < $"));
        rest.running(endless);
        assertThat(rest.post(cancelled + "/stop", "").get("status").asText()).isEqualTo("KILLED");
        assertThat(rest.get(waiting).get("status").asText()).isEqualTo("PENDING");
        weir("stop", "endless");
        assertThat(rest.ended(endless, "KILLED").get("stoppedBy").asText()).startsWith("local:");
        rest.ended(waiting, "SUCCEEDED");
        assertThat(workspace.lines("out"))
                .as("the pipeline as it was when the run was asked for")
                .containsExactly("id,n", "c,3");
        assertThat(workspace.contents().keySet().stream().filter(name -> !name.startsWith("out")))
                .containsExactlyElementsOf(before.keySet());
    }

    @Test
    void anAttemptEndsAtItsTimeout() throws Exception {
        rest.put("apps/endless", Rest.ENDLESS + "settings: {timeout: 300ms, retries: {count: 1, delay: 0s}}");
        JsonNode run = rest.ended(rest.start("endless", ""), "FAILED");
        assertThat(run.get("failureMessage").asText()).contains("timeout of 0.3s", "Nothing was written");
        assertThat(run.get("attempt").asInt()).isEqualTo(2);
    }

    @Test
    void aRunIsTriedAgainUntilItsFileComes() throws Exception {
        rest.put("apps/pick", RETRIED);
        String run = rest.start("pick", "");
        CompletableFuture<Workspace.Result> command = CompletableFuture.supplyAsync(
                () -> workspace.weir("start", "pick", "-p", "out=" + workspace.path("other")));
        rest.until(
                Rest.runsOf("pick"),
                runs -> runs.size() == 2
                        && runs.findValues("attempt").stream().allMatch(attempt -> attempt.asInt() > 1));
        Files.move(workspace.path("in.csv"), workspace.path("late.csv"));
        assertThat(rest.ended(run, "SUCCEEDED").has("failureMessage")).isFalse();
        assertThat(command.get().status()).isZero();
        assertThat(workspace.lines("out")).containsExactly("id,n", "b,2", "c,3").isEqualTo(workspace.lines("other"));
    }

    @Test
    void aRunThatHasPublishedOrIsWrongIsNotTriedAgain() throws Exception {
        Files.move(workspace.path("in.csv"), workspace.path("late.csv"));
        rest.put("apps/pick", RETRIED + "after: {type: sql, url: \"jdbc:sqlite:~/x.db\", statement: nonsense}");
        assertThat(rest.ended(rest.start("pick", ""), "FAILED").get("attempt").asInt())
                .isOne();
        assertThat(workspace.lines("out")).containsExactly("id,n", "b,2", "c,3");
        assertThat(rest.ended(rest.start("pick", "{'params': {'nothing': 1}}"), "FAILED")
                        .get("attempt")
                        .asInt())
                .isOne();
    }

    @Test
    void aServerThatStopsLeavesItsRunToTheNext() throws Exception {
        rest.put("apps/endless", Rest.ENDLESS);
        String run = rest.start("endless", "");
        rest.running(run);
        server.close();
        server = null;
        workspace.write("many.csv", "k\n2\n");
        serve(Map.of());
        assertThat(rest.ended(run, "SUCCEEDED").get("attempt").asInt()).isEqualTo(2);
        assertThat(workspace.lines("endless.csv")).containsExactly("k", "2");
    }

    @Test
    void historyIsKeptAsLongAsItsNamespaceSays() throws Exception {
        rest.put("apps/pick", Rest.PICK);
        rest.put("apps/endless", Rest.ENDLESS);
        String endless = rest.start("endless", "");
        String old = rest.start("pick", "");
        rest.ended(old, "SUCCEEDED");
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components().retention().sweep();
            assertThat(rest.get("runs")).hasSize(2);
            weir("namespaces", "put", "default", "--retention", "1ms");
            service.components().retention().sweep();
            assertThat(service.components()
                            .runs()
                            .rows()
                            .scan(List.of("part", "default", old.substring(old.lastIndexOf('/') + 1))))
                    .isEmpty();
        }
        rest.call(404, "GET", old, "");
        assertThat(rest.get("audit")).isEmpty();
        assertThat(rest.get("apps/pick/audit")).isEmpty();
        assertThat(rest.get("runs").findValuesAsText("runId"))
                .as("one that has not ended")
                .singleElement()
                .matches(endless::endsWith);
    }

    @Test
    void anActionThatWillNotEndIsGivenUp() throws Exception {
        serve(Map.of("weir.runs.lease", "500ms"));
        rest.put(
                "apps/pick",
                Rest.PICK + "after: {type: sql, url: \"jdbc:sqlite:~/held.db\", statement: create table t (n)}");
        try (java.sql.Connection holder = DriverManager.getConnection("jdbc:sqlite:" + workspace.path("held.db"));
                Statement lock = holder.createStatement()) {
            lock.execute("begin exclusive");
            String run = rest.start("pick", "");
            rest.until(run, report -> Files.exists(workspace.path("out")));
            rest.post(run + "/stop", "");
            assertThat(rest.ended(run, "FAILED").get("failureMessage").asText())
                    .contains("are published, but an action did not end");
            assertThat(rest.get("metadata/search?query=last-app:pick")).hasSize(1);
            lock.execute("create table t (n)");
            lock.execute("commit");
        }
    }

    @Test
    void deletingAnAppStopsACommandThatWaitsToTryItAgain() throws Exception {
        rest.put("apps/pick", RETRIED);
        CompletableFuture<Workspace.Result> command =
                CompletableFuture.supplyAsync(() -> workspace.weir("start", "pick", "--json"));
        rest.until(Rest.runsOf("pick"), runs -> runs.size() == 1);
        rest.call(200, "DELETE", "apps/pick", "");
        assertThat(command.get().status()).isNotZero();
        assertThat(rest.get("runs").at("/0/stoppedBy").asText()).isEqualTo("administrator");
    }

    @Test
    void onlyTheOldestLogsOfRunsAreRemoved(@TempDir Path other) throws IOException {
        Workspace own = Commands.workspace(other);
        Path logs = Files.createDirectories(own.home().resolve("logs"));
        for (int i = 0; i < 200; i++) {
            Files.createFile(logs.resolve("20200101-000000-%08x.log".formatted(i)));
        }
        Path copy = Files.createFile(logs.resolve("20190101-000000-00000000-2.log"));
        own.write("in.csv", "a\n1\n");
        own.run("stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/out.csv}]");
        assertThat(logs.resolve("20200101-000000-00000000.log")).doesNotExist();
        assertThat(logs.resolve("20200101-000000-00000001.log")).exists();
        assertThat(copy).exists();
    }
}
