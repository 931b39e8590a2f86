package dev.weir.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;

/** Runs one stage on records that are given as JSON. It is immutable: each {@code with} method returns a new driver. */
public final class StageDriver {
    /** The stage's name in the pipelines that are made for it. */
    static final String NAME = "tested";

    private final String stage;
    private final List<List<String>> inputs;
    private final List<JsonNode> expected;
    private final List<String> codes;
    private final String before;

    private StageDriver(
            String stage, List<List<String>> inputs, List<JsonNode> expected, List<String> codes, String before) {
        this.stage = stage;
        this.inputs = inputs;
        this.expected = expected;
        this.codes = codes;
        this.before = before;
    }

    /** @param stage its type and properties, as YAML in braces: <code>{type: filter, where: n &gt; 1}</code> */
    public static StageDriver of(String stage) {
        if (!stage.strip().matches("(?s)\\{.*}")) {
            throw new IllegalArgumentException("A stage is given in braces, as {type: filter, where: n > 1}");
        }
        return new StageDriver(stage.strip(), List.of(), List.of(), List.of(), "");
    }

    /** Adds an input with the given records. Its types are those that {@code read-file} infers from JSON Lines. */
    public StageDriver withInput(String... records) {
        return new StageDriver(
                stage,
                Stream.concat(inputs.stream(), Stream.of(List.of(records))).toList(),
                expected,
                codes,
                before);
    }

    /** A pipeline to run first, such as one that makes a file or a dataset for the stage to read. */
    public StageDriver after(String pipeline) {
        return new StageDriver(stage, inputs, expected, codes, pipeline);
    }

    /** The records to expect, in any order. */
    public StageDriver withOutput(String... records) {
        return new StageDriver(
                stage, inputs, Stream.of(records).map(PipelineDriver::json).toList(), codes, before);
    }

    /** The codes of the rejects to expect, in any order. */
    public StageDriver withRejects(String... expectedCodes) {
        return new StageDriver(stage, inputs, expected, List.of(expectedCodes), before);
    }

    /**
     * Previews the stage, and returns its inputs, outputs, rejects and other captures. The stage's name in the result is {@code tested}.
     */
    public PipelineDriver.Previewed run() throws IOException {
        try (PipelineDriver driver = new PipelineDriver()) {
            return driver.preview(setUp(driver, UnaryOperator.identity()));
        }
    }

    /** @throws AssertionError unless the stage gives the expected records and rejects */
    public void runTest() throws IOException {
        PipelineDriver.Previewed previewed = run();
        Assertions.assertEquals(tally(expected), tally(previewed.output(NAME)), "its records, each with its number");
        Assertions.assertEquals(
                tally(codes),
                tally(previewed.rejects(NAME).stream()
                        .map(reject -> reject.path("code").asText())
                        .toList()),
                "its rejects' codes");
    }

    static <T> Map<T, Long> tally(List<T> values) {
        return values.stream()
                .collect(Collectors.groupingBy(value -> value, LinkedHashMap::new, Collectors.counting()));
    }

    String yaml() {
        return stage;
    }

    /** Writes the inputs, changed by a function, and gives a pipeline that ends with the stage. More stages can be added at its end. */
    String setUp(PipelineDriver driver, UnaryOperator<List<String>> change) throws IOException {
        if (!before.isEmpty()) {
            driver.run(before);
        }
        StringBuilder yaml = new StringBuilder("stages:\n");
        List<String> names = new ArrayList<>();
        for (List<String> records : inputs) {
            String name = "input" + (names.size() + 1);
            names.add(name);
            driver.withFile(name + ".jsonl", change.apply(records).toArray(String[]::new));
            yaml.append("  - {name: " + name + ", type: read-file, path: \"${folder}/" + name + ".jsonl\"}\n");
        }
        return yaml + "  - {name: " + NAME + ", from: " + names + ", "
                + stage.substring(1).replace("\n", " ") + "\n";
    }
}
