package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a released version stored must open in every later one. Each folder of {@code released} is one version's, and is never changed. */
class ReleasedFormatsTest {
    @TempDir
    Path folder;

    private static String json(Workspace workspace, String... arguments) {
        Workspace.Result result = workspace.weir(
                Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    /** For each object that a command prints, its values at some JSON pointers, with a bar between them. */
    private static List<String> fields(Workspace workspace, String command, String pointers) throws IOException {
        JsonNode answer = new ObjectMapper().readTree(json(workspace, command.split(" ")));
        List<String> rows = new ArrayList<>();
        for (JsonNode row : answer.isArray() ? answer : List.of(answer)) {
            rows.add(Stream.of(pointers.split(" "))
                    .map(pointer -> row.at(pointer).asText())
                    .collect(Collectors.joining("|")));
        }
        return rows;
    }

    @ParameterizedTest
    @ValueSource(strings = "0.1")
    void itsStoreAndItsGoldenCaseOpen(String version) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        Path released = Path.of("src/test/released", version);
        FileUtils.copyDirectory(
                released.resolve("home").toFile(), workspace.home().toFile());

        String text = Files.readString(released.resolve("shop.yaml"));
        String run = "20261231-203809-56a1ab0c";

        assertThat(fields(
                        workspace,
                        "apps",
                        "/name /version /author /state /schedule/cron /schedule/zone /lastRun/runId"))
                .containsExactly("shop|1|local:root|SUCCEEDED|0 3 * * *|UTC|" + run);
        assertThat(fields(workspace, "apps versions shop", "/version /comment /user /time"))
                .containsExactly("1|The first|local:root|2026-12-31T20:38:09.079Z");
        for (String command : List.of("apps show shop", "apps show shop 1", "runs pipeline " + run)) {
            assertThat(workspace.weir(command.split(" ")).out()).as(command).isEqualTo(text);
        }
        assertThat(fields(workspace, "runs", "/runId /status /read /written /rejected /trigger /params/run:time"))
                .containsExactly(run + "|SUCCEEDED|3|2|0|command|2026-12-31T20:38:09Z");
        assertThat(fields(
                        workspace,
                        "runs show " + run,
                        "/stages/summed/in /stages/summed/out /files/sales/paths/0 /taskCount"))
                .containsExactly("3|2|file:/srv/shop/sales.csv|2");
        assertThat(workspace.weir("runs", "logs", run).out().lines())
                .hasSize(4)
                .last()
                .asString()
                .endsWith("INFO  The run succeeded.");
        assertThat(fields(workspace, "users", "/name /privileges/default/0")).containsExactly("ann|read");
        assertThat(fields(workspace, "connections show warehouse", "/type /url /user /password"))
                .containsExactly("jdbc|jdbc:postgresql://db/shop|etl|${secret:shop}");
        assertThat(fields(workspace, "audit shop", "/action /outcome"))
                .containsExactly(
                        "PUT apps/shop/schedule|0 3 * * *",
                        "RUN apps/shop|" + run,
                        "POST apps/shop/versions|version 1",
                        "POST import|deployed shop");
        assertThat(fields(workspace, "metadata show datasets/totals --scope user", "/properties/owner /tags/0"))
                .containsExactly("sales|gold");
        assertThat(fields(
                        workspace,
                        "metadata show datasets/totals --scope system",
                        "/properties/last-run /properties/last-app"))
                .containsExactly(run + "|shop");
        assertThat(workspace.weir("search", "owner:sales").out().lines())
                .singleElement()
                .asString()
                .contains("totals");
        assertThat(workspace.weir("lineage", "totals", "--field", "total").out())
                .contains("└─ sales.csv.price  [shop]");
        assertThat(fields(workspace, "metadata check", "/missing /surplus")).containsExactly("0|0", "0|0");

        // What it stored can still be used, and not only shown.
        json(workspace, "apps", "freeze", "shop");
        assertThat(fields(workspace, "apps versions shop", "/version")).containsExactly("2", "1");
        assertThat(fields(workspace, "apps export shop", "/cases/first~1expected~1totals.jsonl"))
                .containsExactly(Files.readString(released.resolve("shop.tests/first/expected/totals.jsonl")));
        assertThat(workspace
                        .weir("test", released.resolve("shop.yaml").toString())
                        .out())
                .contains("1 passed");
    }

    /** That version kept no copy of a script, so its apps read the script from the disk until they are frozen or deployed. */
    @Test
    void theAppsAndExportsOf01ThatNameAScriptOpenAndRun() throws IOException {
        Programs.require("Python", Programs.isOnPath("python3"));
        Workspace workspace = Commands.workspace(folder);
        Path released = Path.of("src/test/released/0.1/scripts");
        FileUtils.copyDirectory(
                released.resolve("home").toFile(), workspace.home().toFile());
        String out = "out=" + workspace.path("out.csv");
        String script = "../examples/data/minutes.py";

        assertThat(json(workspace, "start", "timed", "-p", out)).contains("SUCCEEDED");
        List<String> lines = workspace.lines("out.csv");
        assertThat(lines.get(0)).endsWith(",minutes");
        assertThat(json(workspace, "apps", "export", "timed", "1"))
                .contains("\"weirExport\" : 1")
                .doesNotContain("base64");
        json(workspace, "apps", "freeze", "timed");
        assertThat(json(workspace, "apps", "export", "timed", "2")).contains("\"" + script + "\" : {", "base64");
        json(workspace, "apps", "restore", "timed", "1");

        Files.delete(workspace.path("out.csv"));
        json(workspace, "apps", "import", released.resolve("timed.json").toString(), "--name", "copy");
        assertThat(json(workspace, "apps", "export", "copy")).contains("base64");
        json(workspace, "start", "copy", "-p", out);
        assertThat(workspace.lines("out.csv")).isEqualTo(lines);
    }

    /** The run was killed once it had decided to publish. Its files have placeholders for its folder and for the hash of its pipeline's text. */
    @Test
    void aRunThat01LeftHalfPublishedIsFinished() throws IOException {
        Workspace workspace = Commands.workspace(folder);
        FileUtils.copyDirectory(new File("src/test/released/0.1/half-published"), folder.toFile());
        Path pipeline = folder.resolve("pipeline.yaml");
        String hash = DigestUtils.sha256Hex(Files.readString(pipeline).replace("@ROOT@", folder.toString()));
        for (File file : Workspace.holding(folder, "@ROOT@")) {
            Files.writeString(
                    file.toPath(),
                    Files.readString(file.toPath())
                            .replace("@ROOT@", folder.toString())
                            .replace("@HASH@", hash));
        }
        Workspace.Result result = workspace.weir(
                "run", pipeline.toString(), "--at", "2024-06-01", "-Dweir.working-directory=" + workspace.path(""));
        assertThat(result.err()).contains("Finishing that, and no more.", "{\"id\":2}");
        assertThat(workspace.lines("a")).containsExactly("id", "1", "2");
        assertThat(workspace.lines("b.csv")).containsExactly("id", "1", "2");
        assertThat(workspace.path("").toFile().list()).containsExactlyInAnyOrder("in.csv", "a", "b.csv");
    }
}
