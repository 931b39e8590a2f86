package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnRequest
class ModelsOnYarnTest {
    private static final String TRAIN = """
            params: {root: ""}
            stages:
              - {name: rows, type: read-file, path: "${root}/in.csv"}
              - {type: train, path: "${root}/m.pmml", dataset: on-yarn, algorithm: logistic, target: label, sample: 500}
            """;

    @Test
    void aModelIsTheSameAsALocalRunsAndIsScoredFromHdfs(@TempDir Path folder) throws Exception {
        Random random = new Random(20);
        String rows = IntStream.range(0, 2000)
                .mapToObj(row -> random.nextInt(100))
                .map(x -> x + ",k" + random.nextInt(3) + "," + (x < 50 ? "low" : "high") + "\n")
                .collect(Collectors.joining("", "x,kind,label\n", ""));
        Workspace workspace = Commands.workspace(folder);
        workspace.write("in.csv", rows);
        Path train = workspace.pipeline(TRAIN);
        assertThat(workspace
                        .weir("run", train.toString(), "-p", "root=" + workspace.path(""))
                        .status())
                .isZero();

        Cluster cluster = Cluster.shared();
        cluster.write("/models/in.csv", rows);
        Workspace.Result trained = cluster.hadoopJar(
                folder,
                List.of(
                        "run",
                        train.toString(),
                        "-p",
                        "root=/models",
                        "-Dmapreduce.job.reduces=2",
                        "-Dmapreduce.input.fileinputformat.split.maxsize=12000"));
        assertThat(trained.status()).as(trained.err()).isZero();
        assertThat(cluster.read("/models/m.pmml")).isEqualTo(Files.readString(workspace.path("m.pmml")));

        Path score = Files.writeString(folder.resolve("score.yaml"), """
                stages:
                  - {type: read-file, path: /models/in.csv}
                  - {type: pmml, dataset: on-yarn, outputs: {guess: predicted_label}}
                  - {type: filter, where: guess = label}
                  - {type: write-file, path: /models/right.csv}
                """);
        Workspace.Result scored = cluster.hadoopJar(folder, List.of("run", score.toString()));
        assertThat(scored.status()).as(scored.err()).isZero();
        assertThat(cluster.read("/models/right.csv").lines().count()).isGreaterThan(1950);
    }
}
