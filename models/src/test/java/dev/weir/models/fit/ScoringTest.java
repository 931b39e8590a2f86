package dev.weir.models.fit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.FieldRef;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.models.sample.TrainingSample;
import dev.weir.models.sample.Variable;
import dev.weir.testkit.PipelineDriver;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code pmml} stage gives, from the PMML that is written, what Tribuo's own model predicts. */
class ScoringTest {
    private static final int ROWS = 400;

    /** Texts that XML, or a reader of PMML, could take for something else. */
    private static final List<String> KINDS =
            List.of("a", " a ", "", "<b>&amp;\"'", "two\nlines\t", "1", "1.0", "NaN", "é😀");

    private static final List<String> CLASSES = List.of("low", "<mid & \"dle\">", " high", "1", "true");
    private static final String KIND = "kind <&>";

    private static PipelineDriver driver;

    @BeforeAll
    static void start() throws IOException {
        driver = new PipelineDriver();
    }

    @AfterAll
    static void stop() throws IOException {
        driver.close();
    }

    private static ObjectNode record(Random random) {
        double small = random.nextGaussian() * 1e-6;
        double large = 1e9 + random.nextInt(21) * 1e4;
        int kind = random.nextInt(KINDS.size());
        boolean flag = random.nextBoolean();
        double y = small * 1e6 + (large - 1e9 - 1e5) / 1e5 + kind % 3 + (flag ? -1 : 0) + random.nextGaussian() / 3;
        return JsonNodeFactory.instance
                .objectNode()
                .put("small", small)
                .put("large", large)
                .put(KIND, KINDS.get(kind))
                .put("flag", flag)
                .put("same", 7.0)
                .put("y", y)
                .put("yes", y > 0.5)
                .put("grade", (long) Math.max(-1, Math.min(1, Math.floor(y))))
                .put("label", CLASSES.get((int) Math.max(0, Math.min(4, y + 2))));
    }

    private static Variable variable(String name, JsonNode value) {
        Type type = value.isTextual()
                ? Type.STRING
                : value.isBoolean() ? Type.BOOLEAN : value.isLong() ? Type.LONG : Type.DOUBLE;
        return new Variable(name, FieldRef.at(Schema.of(new Field(name, type)), 0), type);
    }

    private static TrainingSample sampleOf(List<ObjectNode> records, List<String> names) {
        TrainingSample sample = new TrainingSample(names.stream()
                .map(name -> variable(name, records.get(0).get(name)))
                .toList());
        for (ObjectNode record : records) {
            ByteWriter row = new ByteWriter();
            for (Variable variable : sample.variables()) {
                JsonNode value = record.get(variable.name());
                if (variable.isCategory()) {
                    byte[] text = value.asText().getBytes(UTF_8);
                    row.writeChunk(text, 0, text.length);
                } else {
                    row.writeFixed(Double.doubleToLongBits(value.asDouble()), Double.BYTES);
                }
            }
            sample.add(row.toByteArray());
        }
        return sample;
    }

    @Test
    void leastSquaresIsExactOnFeaturesThatFollowEachOther() throws IOException {
        Random random = new Random(3);
        List<ObjectNode> records = new ArrayList<>();
        while (records.size() < ROWS) {
            double sent = 1.7e12 + random.nextInt(1_000_000_000);
            double latency = random.nextInt(200);
            records.add(JsonNodeFactory.instance
                    .objectNode()
                    .put("sent", sent)
                    .put("received", sent + latency)
                    .put("again", sent + 5)
                    .put("y", 3 * latency + 7));
        }
        TrainingSample sample = sampleOf(records, List.of("sent", "received", "again", "y"));
        TrainedModel model =
                new TrainedModel(sample, new ModelSpec(Algorithm.LINEAR, Task.REGRESSION, 0.25, 3, 6, 10, 4), () -> {});
        assertThat(score(model, records))
                .hasSize(ROWS)
                .allSatisfy(row -> assertThat(row.get("predicted_y").asDouble())
                        .isCloseTo(row.get("y").asDouble(), org.assertj.core.data.Offset.offset(0.01)));
    }

    @ParameterizedTest
    @CsvSource({
        "LINEAR, REGRESSION, y, R2, 0.9",
        "LOGISTIC, CLASSIFICATION, yes, AUC, 0.9",
        "LOGISTIC, CLASSIFICATION, label, ACCURACY, 0.4",
        "TREE, REGRESSION, y, R2, 0.4",
        "TREE, CLASSIFICATION, label, ACCURACY, 0.3",
        "FOREST, REGRESSION, y, R2, 0.5",
        "FOREST, CLASSIFICATION, grade, ACCURACY, 0.6",
        "FOREST, CLASSIFICATION, yes, AUC, 0.8",
        "K_MEANS, CLUSTERING, , R2, 0.3"
    })
    void eachKindScoresAsTribuoPredicts(
            Algorithm algorithm, Task task, String target, QualityMeasure measure, double least) throws IOException {
        Random random = new Random(20);
        List<ObjectNode> records = new ArrayList<>();
        while (records.size() < ROWS) {
            records.add(record(random));
        }
        List<String> features = List.of("small", "large", KIND, "flag", "same");
        List<String> names = new ArrayList<>(features);
        if (target != null) {
            names.add(target);
        }
        TrainingSample sample = sampleOf(records, names);
        TrainedModel model = new TrainedModel(sample, new ModelSpec(algorithm, task, 0.25, 3, 6, 10, 4), () -> {});
        assertThat(model.measures().get(measure)).isGreaterThan(least);

        for (String feature : features) {
            records.add(record(random).putNull(feature));
        }
        records.add(record(random).put(KIND, "unseen"));
        records.add(record(random).put("small", "Infinity"));
        records.add(record(random).put("small", "NaN"));
        List<JsonNode> scored = score(model, records);

        assertThat(scored).hasSize(ROWS + features.size());
        List<String> classes = task == Task.CLASSIFICATION ? sample.categories(features.size()) : List.of();
        String output = target == null ? "cluster" : "predicted_" + target;
        for (int row = 0; row < ROWS; row++) {
            assertSame(model.predict(sample.rows().get(row)), scored.get(row), output, task, classes);
        }
        assertThat(scored.subList(ROWS, scored.size()))
                .as("a null gives no prediction")
                .allSatisfy(record -> {
                    assertThat(record.get(output).isNull()).as("%s", record).isTrue();
                    classes.forEach(
                            name -> assertThat(record.get("probability_" + name).isNull())
                                    .as("%s", record)
                                    .isTrue());
                });
        assertThat(driver.read("rejects.jsonl"))
                .extracting(reject -> reject.get("code").asText())
                .containsExactly("pmml", "pmml", "pmml");
    }

    private static List<JsonNode> score(TrainedModel model, List<ObjectNode> records) throws IOException {
        try (Writer out = Files.newBufferedWriter(driver.file("m.pmml"))) {
            model.writePmml(out);
        }
        driver.withFile("in.jsonl", records.stream().map(JsonNode::toString).toArray(String[]::new));
        driver.run("""
                errors: {type: write-file, path: "${folder}/rejects.jsonl", mode: replace}
                stages:
                  - {type: read-file, path: "${folder}/in.jsonl"}
                  - {type: pmml, model: "${folder}/m.pmml"}
                  - {type: write-file, path: "${folder}/out.jsonl", mode: replace}
                """);
        return driver.read("out.jsonl");
    }

    private static void assertSame(Score expected, JsonNode record, String output, Task task, List<String> classes) {
        JsonNode predicted = record.get(output);
        assertThat(predicted.isNull()).as("%s", record).isFalse();
        if (task != Task.CLASSIFICATION) {
            double value = expected.value() + (task == Task.CLUSTERING ? 1 : 0);
            assertThat(predicted.asDouble()).as("%s", record).isCloseTo(value, within(1e-9));
            return;
        }
        for (int i = 0; i < classes.size(); i++) {
            assertThat(record.get("probability_" + classes.get(i)).asDouble(Double.NaN))
                    .as("%s", record)
                    .isCloseTo(expected.probabilities()[i], within(1e-6));
        }
        assertThat(predicted.asText()).as("%s", record).isEqualTo(classes.get((int) expected.value()));
    }
}
