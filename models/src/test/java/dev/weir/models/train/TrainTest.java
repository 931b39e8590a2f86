package dev.weir.models.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weir.etl.confinement.Confinement;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.task.StageCounts;
import dev.weir.testkit.PipelineDriver;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrainTest {
    private final Random random = new Random(20);
    private PipelineDriver driver;

    @BeforeEach
    void start() throws IOException {
        driver = new PipelineDriver();
    }

    @AfterEach
    void stop() throws IOException {
        driver.close();
    }

    private void input(String header, int rows, IntFunction<String> row) throws IOException {
        driver.withFile(
                "in.csv",
                Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row))
                        .toArray(String[]::new));
    }

    private static String pipeline(String properties) {
        return """
                name: learn
                stages:
                  - {name: rows, type: read-file, path: "${folder}/in.csv", dataset: in}
                  - {name: model, type: train, path: "${folder}/m.pmml", dataset: m, mode: replace, %s}
                """.formatted(properties);
    }

    private StageCounts train(String properties) throws IOException {
        return driver.run(pipeline(properties)).stages().get("model");
    }

    private String model() throws IOException {
        return Files.readString(driver.file("m.pmml"));
    }

    /** The numbers in the model's text that follow a pattern. */
    private List<Double> numbers(String before) throws IOException {
        return Pattern.compile(before + "([-0-9.E]+)")
                .matcher(model())
                .results()
                .map(match -> Double.valueOf(match.group(1)))
                .toList();
    }

    private void assertFails(String properties, String... message) throws IOException {
        assertThatThrownBy(() -> train(properties)).hasMessageContainingAll(message);
        assertThat(driver.file("m.pmml")).doesNotExist();
    }

    @Test
    void aLinearRegressionFindsItsCoefficientsWhateverTheFeaturesScales() throws IOException {
        input("tiny,huge,near,kind,same,y", 300, row -> {
            double tiny = random.nextGaussian() * 1e-8;
            double huge = 1e12 + random.nextGaussian() * 1e9;
            double near = huge / 1e9 + random.nextGaussian() / 1000;
            double y = 5 + 3e8 * tiny - 2e-9 * huge + 4 * near + (row % 3 == 0 ? 7 : 0);
            return tiny + "," + huge + "," + near + "," + (row % 3 == 0 ? "b" : "a") + ",1," + y;
        });
        StageCounts counts = train("algorithm: linear, target: y");
        List<Double> expected = List.of(3e8, -2e-9, 4.0, 7.0);
        assertThat(numbers("coefficient=\""))
                .zipSatisfy(expected, (found, known) -> assertThat(found).isCloseTo(known, withinPercentage(0.01)));
        assertThat(numbers("intercept=\"").get(0)).isCloseTo(5, within(1e-3));
        assertThat(counts.named()).isEqualTo(Map.of("trained on", 240L, "held out", 60L));
        assertThat(counts.measures().get("r2")).isEqualByComparingTo("1");
    }

    @Test
    void aLogisticRegressionFindsItsOddsWhateverTheFeaturesScales() throws IOException {
        input("tiny,huge,won", 5000, row -> {
            double tiny = random.nextGaussian() * 1e-8;
            double huge = 1e12 + random.nextGaussian() * 1e9;
            double logOdds = 2e8 * tiny - 1e-9 * (huge - 1e12);
            return tiny + "," + huge + "," + (random.nextDouble() < 1 / (1 + Math.exp(-logOdds)));
        });
        train("algorithm: logistic, target: won");
        double sign = model().indexOf("targetCategory=\"true") < model().indexOf("targetCategory=\"false") ? 1 : -1;
        assertThat(numbers("coefficient=\""))
                .zipSatisfy(
                        List.of(2e8, -1e-9),
                        (found, known) -> assertThat(sign * found).isCloseTo(known, withinPercentage(10)));
    }

    @Test
    void clustersInATinyFeatureAreFoundBesideAHugeOne() throws IOException {
        input(
                "tiny,huge",
                600,
                row -> (row % 2 + random.nextGaussian() / 50) * 1e-8 + ","
                        + (row / 2 % 2 + random.nextGaussian() / 50) * 1e12);
        StageCounts counts = train("algorithm: k-means, clusters: 4, threshold: 0.9");
        assertThat(numbers("n=\"2\">").stream().map(tiny -> Math.round(tiny * 1e8)))
                .containsExactlyInAnyOrder(0L, 0L, 1L, 1L);
        assertThat(counts.measures()).containsOnlyKeys("r2", "silhouette");
    }

    @Test
    void theModelDependsOnTheSeedAndNotOnOrderSplitsReducersMemoryOrRetries() throws IOException {
        List<String> rows = new ArrayList<>();
        IntStream.range(0, 600)
                .forEach(row -> rows.add(random.nextInt(9) + ",k" + random.nextInt(4) + "," + random.nextInt(3)));
        String forest = "algorithm: forest, trees: 3, target: y, predict: class, sample: 200";
        input("x,kind,y", rows.size(), rows::get);
        assertThat(train(forest + ", seed: 2").out()).isEqualTo(200);
        String otherSeed = model();
        train(forest);
        String first = model();

        Collections.shuffle(rows, random);
        input("x,kind,y", rows.size(), rows::get);
        driver.configuration().set("mapreduce.input.fileinputformat.split.maxsize", "1500");
        driver.configuration().set("mapreduce.job.reduces", "3");
        driver.configuration().set(Resources.TASK_MEMORY, "4000");
        driver.configuration().set("weir.testkit.twice", "true");
        train(forest);
        assertThat(model()).isEqualTo(first).isNotEqualTo(otherSeed);
    }

    @Test
    void equalRowsAreSampledOneByOne() throws IOException {
        // The input has only four different rows. The mean of y is 0.1 for the first kind, and 0.7 for the second.
        input("kind,y", 20_000, row -> row % 2 == 0 ? "a," + (row % 20 < 2 ? 1 : 0) : "b," + (row % 20 < 14 ? 1 : 0));
        train("algorithm: linear, target: y, sample: 2000");
        assertThat(numbers("intercept=\"").get(0)).isCloseTo(0.1, within(0.04));
        assertThat(numbers("coefficient=\"").get(0)).isCloseTo(0.6, within(0.06));
    }

    @Test
    void aModelThatOnlyMemorisesNoiseFailsItsThresholdAndTheOldOneStays() throws IOException {
        input("x,y", 500, row -> row + "," + random.nextGaussian());
        driver.withFile("m.pmml", "old");
        assertThatThrownBy(() -> train("algorithm: tree, max-depth: 30, target: y, threshold: 0"))
                .hasMessageContainingAll("r2 is -", "below its threshold of 0", "Nothing was written");
        assertThatThrownBy(() -> train("algorithm: linear, target: y, measure: rmse, threshold: 0.5"))
                .hasMessageContainingAll("rmse is ", "above its threshold of 0.5");
        assertThatThrownBy(() -> driver.run(pipeline("algorithm: linear, target: y")
                        + "  - {type: assert, from: rows, rules: {never: count(*) < 0}}\n"))
                .hasMessageContaining("fails the run");
        assertThat(driver.preview(pipeline("algorithm: linear, target: y")).output("rows"))
                .hasSize(500);
        assertThat(model()).isEqualToIgnoringNewLines("old");
        assertThat(driver.file("").toFile().list()).containsExactlyInAnyOrder("in.csv", "m.pmml");
    }

    @Test
    void aRecordThatCannotBeLearntFromIsRejectedOrIfItHasANullSkipped() throws IOException {
        List<String> odd =
                List.of(",a,1", "1,a,", "NaN,a,1", "1,a,Infinity", "1,a\u0001,1", "1," + "a".repeat(1001) + ",1");
        input("x,kind,y", 40, row -> row < odd.size() ? odd.get(row) : row + ",a," + (2 * row + 1));
        String typed = pipeline("algorithm: linear, target: y, nulls: NULLS")
                .replace("dataset: in", "schema: {x: double, y: double}");
        assertThatThrownBy(() -> driver.run(typed.replace("NULLS", "reject")))
                .hasMessageContainingAll("cannot learn from a null", "field \"x\"", "line 2");

        StageCounts counts = driver.run(typed.replace("NULLS", "skip")
                        + "  - {type: write-file, from: model.errors, path: \"${folder}/bad.jsonl\"}\n")
                .stages()
                .get("model");
        assertThat(counts.toMap()).containsAllEntriesOf(Map.of("in", 40L, "out", 34L, "errors", 4L, "skipped", 2L));
        assertThat(driver.read("bad.jsonl"))
                .extracting(reject ->
                        reject.get("code").asText() + " " + reject.get("record").size())
                .containsOnly("train 3");
        assertThat(numbers("intercept=\"").get(0)).isCloseTo(1, within(1e-6));
    }

    @Test
    void heldOutRowsWithANewCategoryAreCounted() throws IOException {
        input("kind,y", 200, row -> (row < 100 ? "only" + row : "usual") + "," + row);
        assertThat(train("algorithm: tree, target: y").named().get("held out with a new category"))
                .isBetween(10L, 30L);
    }

    @Test
    void aSampleWithNothingToLearnIsRefused() throws IOException {
        input(
                "x,same,id,few,far,cluster",
                300,
                row -> row + ",a,u" + row + "," + row % 3 + "," + row * 1e200 + "," + row);
        assertFails("algorithm: logistic, target: same, features: x", "\"same\" has the same value in all 240");
        assertFails("algorithm: tree, target: x, features: same", "every feature has the same value");
        assertFails("algorithm: tree, target: x, features: id", "\"id\" has more than 250 different values");
        assertFails("algorithm: tree, target: x, features: id, sample: 99", "every held-out row has a category");
        assertFails("algorithm: k-means, clusters: 4, features: few", "3 different training rows");
        assertFails("algorithm: k-means, clusters: 4, features: cluster", "has an output \"cluster\"");
        assertFails("algorithm: linear, target: x, features: far", "\"far\" span");
        assertFails(
                "algorithm: tree, target: few, predict: class, features: x, measure: auc, threshold: 0.5",
                "exactly two classes");
        input("x,y", 9, row -> row + "," + row);
        assertFails("algorithm: linear, target: y", "9 of the 10 records");
        input("x,y", 0, row -> "");
        assertFails("algorithm: linear, target: y", "0 of the 10 records");
        Files.delete(driver.file("in.csv"));
        assertThatThrownBy(() -> driver.run(
                        pipeline("algorithm: linear, target: y").replace("dataset: in", "if-missing: empty")))
                .hasMessageContainingAll("records", "Nothing was written");
    }

    @Test
    void aSampleThatItsCategoriesMakeTooWideIsRefusedWithASizeThatFits() throws IOException {
        input("a,b,y", 10_001, row -> "a" + row % 250 + ",b" + row / 2 % 250 + "," + row);
        assertFails("algorithm: linear, target: y", "500 columns", "Set `sample` to 10000 or less");
    }

    @Test
    void propertiesThatDoNotFitAreRefusedBeforeAnythingRuns() throws IOException {
        input("x,kind,day,slip", 300, row -> row + ".5,k" + row % 2 + ",2024-06-03," + (row == 200 ? "ten" : row));
        assertFails(
                "algorithm: linear, target: kind, features: [x, x, kind, day, slip], trees: 3, sample: 5, hold-out: 0.9",
                "needs a number as the target",
                "the feature \"x\" twice",
                "among its features",
                "\"day\", which is date",
                "\"slip\", which looks like numbers",
                "takes no `trees`",
                "`sample` to be from 10 to 500000",
                "needs a hold-out");
        assertFails("algorithm: logistic, target: x, features: kind, measure: r2", "as its classes", "has no r2");
        assertFails(
                "algorithm: k-means, target: x, features: x, threshold: 80", "`clusters`", "no `target`", "above 1");
        assertFails("algorithm: tree, threshold: high", "needs a number, such as 0.25");
    }

    @Test
    void aConfinedPipelineCannotWriteAModelOutsideItsFolders() throws IOException {
        input("x,y", 20, row -> row + "," + row);
        new Confinement(List.of(URI.create("file:" + driver.file("in.csv"))))
                .applyTo(driver.configuration())
                .getPropsWithPrefix("weir.")
                .forEach((key, value) -> driver.configuration().set("weir." + key, value));
        assertFails("algorithm: linear, target: y", "m.pmml, which is not inside the namespace's folders");
    }

    private void score(String model, String output) throws IOException {
        driver.run("""
                name: %s
                stages:
                  - {type: read-file, path: "${folder}/new.csv", dataset: new}
                  - {type: pmml, %s, outputs: {guess: predicted_y}}
                  - {type: write-file, path: "${folder}/%1$s.jsonl", dataset: %1$s, mode: replace}
                """.formatted(output, model));
    }

    @Test
    void theCatalogHasTheModelItsMeasuresAndItsLineage() throws IOException {
        input("id,x,y", 50, row -> row + "," + row + "," + 2 * row);
        driver.withFile("new.csv", "x", "100");
        train("algorithm: linear, target: y, features: x");
        score("dataset: m", "named");
        assertThat(driver.read("named.jsonl").get(0).get("guess").asDouble()).isCloseTo(200, within(1e-6));
        assertThat(driver.systemMetadata("m"))
                .containsAllEntriesOf(
                        Map.of("format", "pmml", "algorithm", "linear", "target", "y", "r2", "1", "records", "50"))
                .containsKeys("rmse", "mae")
                .hasEntrySatisfying("schema", schema -> assertThat(schema).doesNotContain("id"));
        assertThat(driver.origins("named", "guess")).containsExactly("in.x", "in.y", "m.x", "m.y", "new.x");
        assertThat(driver.origins("named", "x")).containsExactly("new.x");

        driver.run(pipeline("algorithm: tree, target: y, features: x").replace("dataset: m, ", ""));
        score("model: \"${folder}/m.pmml\"", "found");
        assertThat(driver.origins("found", "guess")).contains("in.x", "in.y", "new.x");
    }

    /** The local disk under another scheme, which stands for a cluster's file system. */
    public static final class RemoteFileSystem extends RawLocalFileSystem {
        @Override
        public URI getUri() {
            return URI.create("remote:///");
        }

        /** The local file system's own statuses can give their permissions only for a path with the scheme {@code file}. */
        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            FileStatus local = super.getFileStatus(path);
            return new FileStatus(
                    local.getLen(), local.isDirectory(), 1, 1 << 20, local.getModificationTime(), local.getPath());
        }
    }

    @Test
    void aModelOnAnotherFileSystemIsScoredByNameAsItWasLastTrained() throws IOException {
        driver.configuration().set("fs.remote.impl", RemoteFileSystem.class.getName());
        driver.configuration().set("weir.publish.allow-non-atomic", "true");
        driver.withFile("new.csv", "x", "100");
        for (int slope : List.of(2, 3)) {
            input("x,y", 50, row -> row + "," + slope * row);
            driver.run(pipeline("algorithm: linear, target: y").replace("${folder}/m.", "remote://${folder}/m."));
            score("dataset: m", "out");
            assertThat(driver.read("out.jsonl").get(0).get("guess").asDouble()).isCloseTo(100 * slope, within(1e-6));
        }
    }
}
