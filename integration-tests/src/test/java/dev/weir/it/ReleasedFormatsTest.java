package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Programs;
import dev.weir.fixtures.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

    @ParameterizedTest
    @ValueSource(strings = "0.1")
    void itsStoreAndItsGoldenCaseOpen(String version) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        Path released = Path.of("src/test/released", version);
        FileUtils.copyDirectory(
                released.resolve("home").toFile(), workspace.home().toFile());

        assertThat(json(workspace, "apps")).contains("\"name\":\"shop\"", "0 3 * * *");
        assertThat(json(workspace, "apps", "versions", "shop")).contains("The first");
        assertThat(json(workspace, "runs")).contains("\"status\":\"SUCCEEDED\"", "\"read\":3");
        assertThat(json(workspace, "search", "owner:sales")).contains("totals");
        assertThat(json(workspace, "metadata", "show", "datasets/totals")).contains("gold", "sales");
        assertThat(json(workspace, "lineage", "totals", "--field", "total")).contains("\"field\":\"price\"");
        assertThat(json(workspace, "users")).contains("ann", "read");
        assertThat(json(workspace, "connections")).contains("warehouse");
        assertThat(json(workspace, "audit")).contains("shop");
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
