package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.ServedWithCommands;
import dev.weir.etl.publish.RunLocations;
import dev.weir.etl.security.Identity;
import dev.weir.server.Rest;
import dev.weir.service.Service;
import dev.weir.service.history.RunRecord;
import dev.weir.service.history.RunStore;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs whose owner has gone. */
class DeadRunTest extends ServedWithCommands {
    private Process serveApart() throws Exception {
        server.close();
        server = null;
        List<String> command = Jars.launcher();
        command.addAll(List.of("serve", "--port", "0"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment().putAll(Map.of("WEIR_HOME", workspace.home().toString(), "WEIR_TOKEN", Rest.TOKEN));
        Process process = builder.start();
        rest = new Rest(Jars.addressOf(process), workspace);
        return process;
    }

    @Test
    void aKilledServerLosesNothingThatItAcknowledged() throws Exception {
        Process process = serveApart();
        List<String> runs = new ArrayList<>();
        try {
            rest.put("apps/once", Rest.ENDLESS.replace("endless.csv", "once.csv"));
            rest.put("apps/again", Rest.ENDLESS + "settings: {retries: {count: 1, delay: 0s}}");
            rest.put("apps/pick", Rest.PICK);
            for (String app : List.of("once", "again")) {
                runs.add(rest.start(app, ""));
                rest.running(runs.get(runs.size() - 1));
            }
            runs.add(rest.start("pick", ""));
        } finally {
            process.destroyForcibly().waitFor();
        }
        workspace.write("many.csv", "k\n2\n");
        serve(Map.of());
        assertThat(rest.ended(runs.get(0), "FAILED").get("failureMessage").asText())
                .contains("has died. Nothing was written");
        rest.ended(runs.get(1), "SUCCEEDED");
        rest.ended(runs.get(2), "SUCCEEDED");
        assertThat(workspace.lines("endless.csv")).containsExactly("k", "2");
        assertThat(workspace.path("once.csv")).doesNotExist();
    }

    /** The files are those that a run has beside its destination, before and after its commit. In the end only the store knows. */
    @ParameterizedTest
    @CsvSource({
        "true, true, SUCCEEDED, new, ''",
        "true, false, FAILED, old, Nothing was written",
        "false, false, FAILED, old, Look at its outputs",
        "false, true, SUCCEEDED, old, ''"
    })
    void oneThatDiedWhileItPublishedIsFinishedIfItHadCommitted(
            boolean staged, boolean committed, String status, String content, String message) throws Exception {
        rest.put("apps/pick", Rest.PICK);
        String earlier =
                rest.ended(rest.start("pick", ""), "SUCCEEDED").get("runId").asText();
        Path target = workspace.write("kept.csv", "old");
        if (staged) {
            workspace.write(".kept.csv.weir/dead/staged", "new");
        }
        if (committed && staged) {
            workspace.write(".kept.csv.weir/dead/journal", "weir journal 1\nREPLACE file:" + target + "\n");
        }
        try (Service service = Rest.service(workspace, Map.of())) {
            RunRecord model = service.components().runs().get("default", earlier);
            RunRecord dead = RunRecord.pending("dead", model.request(), Instant.now());
            dead.claim("gone", "on another host", Instant.now());
            dead.beginAttempt(1, Optional.empty());
            dead.leaves(new RunLocations(
                    "dead",
                    URI.create("file:" + folder.resolve("scratch/dead")),
                    List.of(URI.create("file:" + target)),
                    Identity.OWN));
            dead.beginPublishing(true);
            if (committed && !staged) {
                dead.commit();
            }
            service.components()
                    .runs()
                    .rows()
                    .put(List.of(RunStore.part(
                            dead,
                            RunStore.ENTRY,
                            service.components()
                                    .runs()
                                    .part(model, RunStore.ENTRY)
                                    .orElseThrow())));
            service.components().runs().create(dead, Optional.empty());
        }
        assertThat(rest.ended("runs/dead", status).path("failureMessage").asText())
                .contains(message);
        assertThat(target).hasContent(content);
        assertThat(workspace.path(".kept.csv.weir")).doesNotExist();
    }

    @Test
    void oneThatWasTakenForDeadStops() throws Exception {
        rest.put("apps/endless", Rest.ENDLESS);
        Map<String, String> before = workspace.contents();
        String run = rest.start("endless", "");
        rest.running(run);
        try (Service service = Rest.service(workspace, Map.of())) {
            service.components()
                    .runs()
                    .update(
                            service.components().runs().open().get(0),
                            now -> now.adopt("another", "on another host", Instant.now()));
        }
        rest.ended(run, "FAILED");
        assertThat(workspace.contents()).isEqualTo(before);
    }
}
