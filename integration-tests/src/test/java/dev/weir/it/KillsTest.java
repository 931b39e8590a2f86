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
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real processes that are killed, that race, and that run out of disk. */
class KillsTest {
    @TempDir
    Path folder;

    private ProcessBuilder driver(Workspace workspace, String pipeline) throws IOException {
        List<String> command = Jars.launcher();
        command.addAll(List.of("run", workspace.pipeline(pipeline).toString(), "--json"));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().put("WEIR_HOME", workspace.home().toString());
        return builder;
    }

    private static boolean isAssembling(Workspace workspace) {
        File[] runs = workspace.path(".all.weir").toFile().listFiles();
        return runs != null && Stream.of(runs).anyMatch(run -> new File(run, "staged").exists());
    }

    /** {@code -Dweir.test.kills=N} asks for more of each kind. Two kills in three come once publishing has begun, which is otherwise seldom hit. */
    @ParameterizedTest
    @EnumSource(names = {"PARTITIONS", "DATABASE_AND_TABLES"})
    void afterAKillAtARandomMomentTheNextRunHasEachRowOnce(Ledger.Outputs outputs) throws Exception {
        Ledger ledger = new Ledger(Commands.workspace(folder), outputs);
        Random random = new Random(outputs.ordinal());
        Map<String, Integer> tally = new TreeMap<>();
        for (int kills = 0; kills < Integer.getInteger("weir.test.kills", 2); ) {
            ledger.add(200);
            Process process = driver(ledger.workspace(), ledger.pipeline()).start();
            boolean late = random.nextInt(3) > 0;
            while (late && process.isAlive() && !isAssembling(ledger.workspace())) {
                Thread.sleep(1);
            }
            boolean ended = process.waitFor(
                    random.nextInt(!late ? 2500 : outputs == Ledger.Outputs.PARTITIONS ? 150 : 900),
                    TimeUnit.MILLISECONDS);
            process.destroyForcibly().waitFor();
            Workspace.Result next = ledger.workspace().run(ledger.pipeline());
            ledger.assertWhole("after kill " + kills);
            boolean finished = next.err().contains("Finished publishing");
            assertThat(next.counts("all")).isIn("0 in, 0 out, 0 errors", finished ? "" : "200 in, 200 out, 0 errors");
            tally.merge(
                    ended
                            ? "ended before the kill"
                            : finished
                                    ? "finished by the next run"
                                    : next.counts("all").startsWith("0") ? "wholly new" : "wholly old",
                    1,
                    Integer::sum);
            kills += ended ? 0 : 1;
        }
        Files.writeString(Jars.BUILD.resolve("kills-" + outputs + ".txt"), tally + "\n");
    }

    @Test
    void ofRunsAimedAtOneOutputNoneLosesOrDoublesARow() throws Exception {
        Ledger ledger = new Ledger(Commands.workspace(folder), Ledger.Outputs.DATABASE);
        String file = ledger.workspace().pipeline(ledger.pipeline()).toString();
        for (int round = 0; round < 3; round++) {
            ledger.add(500);
            List<CompletableFuture<Workspace.Result>> runs = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> ledger.workspace().weir("run", file), work -> new Thread(work).start()))
                    .limit(3)
                    .toList();
            assertThat(runs.stream().map(CompletableFuture::join).filter(result -> result.status() != 0))
                    .allSatisfy(refused -> assertThat(refused.err())
                            .containsAnyOf("is being written by the run", "has just moved the mark"));
            ledger.workspace().run(ledger.pipeline());
            ledger.assertWhole("after round " + round);
        }
    }

    @Test
    void aDiskThatFillsUpLeavesTheOldOutputAndNothingElse() throws Exception {
        Assumptions.assumeTrue(
                Programs.isOnPath("unshare")
                        && new ProcessBuilder("unshare", "--mount", "mount", "-t", "tmpfs", "none", folder.toString())
                                        .start()
                                        .waitFor()
                                == 0,
                "This user may not mount a file system");
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", "n\n" + "1234567\n".repeat(100_000));
        Path small = Files.createDirectory(workspace.path("small"));
        ProcessBuilder builder = driver(
                workspace,
                "stages: [{type: read-file, path: ~/in.csv}, {type: write-file, path: ~/small/out.csv, mode: replace}]");
        builder.command()
                .addAll(
                        0,
                        List.of(
                                "unshare",
                                "--mount",
                                "sh",
                                "-c",
                                "mount -t tmpfs -o size=300k none \"$0\" && echo old >\"$0/out.csv\"; \"$@\"; echo \"left: $(ls -A \"$0\") $(cat \"$0/out.csv\")\"",
                                small.toString()));
        builder.start().waitFor();
        assertThat(folder.resolve("output"))
                .content()
                .contains("No space left on device", "Nothing was written")
                .endsWith("left: out.csv old\n");
    }
}
