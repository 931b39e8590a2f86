package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.cli.LauncherFiles;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that are stopped from outside, as real processes. */
class ProcessTest {
    private static final String ENDLESS =
            Rest.ENDLESS.replace("many.csv", "in.csv").replace("endless.csv", "out.csv");

    private static final String QUICK =
            "stages: [{type: read-file, path: ~/in.csv}, {type: distinct}, {type: write-file, path: ~/out.csv, mode: replace}]";

    @TempDir
    Path folder;

    private Workspace workspace;
    private Map<String, String> before;
    private Process process;

    @BeforeEach
    void startARunThatDoesNotEnd() throws Exception {
        workspace = Commands.workspace(folder);
        workspace.write("in.csv", "k\n" + "1\n".repeat(100_000));
        workspace.write("out.csv", "precious");
        before = workspace.contents();
        List<String> command = Jars.launcher();
        command.addAll(List.of("run", workspace.pipeline(ENDLESS).toString(), "--json"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("stdout").toFile())
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment().put("WEIR_HOME", folder.resolve("home").toString());
        process = builder.start();
        while (!isJoining()) {
            assertThat(process.waitFor(50, TimeUnit.MILLISECONDS))
                    .as(Files.readString(folder.resolve("stderr")))
                    .isFalse();
        }
    }

    private boolean isJoining() throws IOException {
        try (Stream<Path> files = Files.walk(workspace.path(""))) {
            return files.anyMatch(file -> file.getFileName().toString().startsWith("attempt_"));
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    @AfterEach
    void endIt() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Test
    void sigtermStopsTheJobsAndLeavesNothing() throws Exception {
        process.destroy();
        assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();

        assertThat(folder.resolve("stdout")).content().contains("\"status\":\"KILLED\"");
        assertThat(workspace.contents()).isEqualTo(before);
        assertThat(folder.resolve("home/scratch")).isEmptyDirectory();
    }

    @Test
    void aSecondRunIsRefusedUntilTheFirstIsKilledAndThenClearsUpAfterIt() throws Exception {
        assertThat(workspace.attempt(QUICK).err()).contains("out.csv is being written by the run");
        process.destroyForcibly().waitFor();
        assertThat(workspace.lines("out.csv")).containsExactly("precious");

        workspace.run(QUICK);
        assertThat(workspace.contents()).containsOnlyKeys(before.keySet()).containsEntry("out.csv", "k\n1\n");
        assertThat(folder.resolve("home/scratch")).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"core-default.xml", "mapred-default.xml", "yarn-default.xml"})
    void theLaunchersShortDefaultsHaveHadoopsProperties(String name) throws IOException {
        Configuration whole = new Configuration(false);
        whole.addResource(name);
        Configuration shortened = new Configuration(false);
        shortened.addResource(new ByteArrayInputStream(LauncherFiles.withoutProse(name)));
        assertThat(shortened).hasSizeGreaterThan(100).containsExactlyInAnyOrderElementsOf(whole);
    }
}
