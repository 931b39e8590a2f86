package dev.weir.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.value.Text;
import dev.weir.etl.config.PropertySpec;
import dev.weir.etl.file.PipelineFile;
import dev.weir.etl.graph.Port;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.task.StageCounts;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Tree;
import dev.weir.values.convert.JsonWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * JUnit tests, driven by one example, of the rules that the engine relies on in every stage type. Return one of these streams from a
 * {@code @TestFactory}.
 */
public final class PluginContract {
    private static final String NAME = StageDriver.NAME;
    private static final String HANDLER =
            "errors: {type: write-file, path: \"${folder}/rejects.jsonl\", mode: replace}\n";

    /** Settings that spread a run out: splits of a record or two, three reducers, and two task attempts for each task. */
    private static final Map<String, String> SPREAD = Map.of(
            "mapreduce.input.fileinputformat.split.maxsize",
            "60",
            "mapreduce.job.reduces",
            "3",
            Resources.BROADCAST_BYTES,
            "0",
            MrUnitJobs.TWICE,
            "true");

    private PluginContract() {}

    private interface Check {
        void on(PipelineDriver driver) throws Exception;
    }

    private static DynamicTest test(String name, Check check) {
        return DynamicTest.dynamicTest(name, () -> {
            try (PipelineDriver driver = new PipelineDriver()) {
                check.on(driver);
            }
        });
    }

    /** Returns the tests for a stage that has inputs and outputs. Give it records that reach each of its cases, including a reject. */
    public static Stream<DynamicTest> ofTransform(StageDriver stage) {
        return Stream.concat(
                ofSource(stage),
                Stream.of(
                        test(
                                "it takes an input with no records",
                                driver -> outcome(driver, stage.setUp(driver, records -> List.of()), "")),
                        test(
                                "it takes or rejects a record whose every field is null",
                                driver -> outcome(driver, stage.setUp(driver, PluginContract::withNulls), ""))));
    }

    /** Returns the tests for a stage that has no input. */
    public static Stream<DynamicTest> ofSource(StageDriver stage) {
        return Stream.of(
                documented(stage),
                test("its records and counts do not depend on splits, reducers or retries", driver -> {
                    String pipeline = stage.setUp(driver, UnaryOperator.identity());
                    Outcome usual = outcome(driver, pipeline, "");
                    assertTrue(usual.counts().get(0) > 0, "the example has records");
                    SPREAD.forEach(driver.configuration()::set);
                    assertEquals(usual, outcome(driver, pipeline, ""));
                }),
                test(
                        "its FieldFlow names every field that it uses",
                        driver -> fieldsAlone(driver, stage.setUp(driver, UnaryOperator.identity()))));
    }

    /**
     * Returns the tests for a stage that has no output.
     *
     * @param source a source stage that reads back what the sink wrote, as YAML in braces. Its records must equal the sink's input
     */
    public static Stream<DynamicTest> ofSink(StageDriver sink, String source) {
        String readBack = "stages:\n  - {name: " + NAME + ", " + source.strip().substring(1) + "\n";
        return Stream.of(
                documented(sink),
                test("a preview and a failed run write nothing, and a retried task writes each record once", driver -> {
                    String pipeline = sink.setUp(driver, UnaryOperator.identity());
                    SPREAD.forEach(driver.configuration()::set);
                    driver.preview(pipeline);
                    assertThrows(
                            AssertionError.class,
                            () -> driver.runUnrecorded(
                                    pipeline + "  - {type: assert, from: input1, rules: {never: count(*) < 0}}\n"));
                    List<JsonNode> early;
                    try {
                        early = driver.preview(readBack).output(NAME);
                    } catch (AssertionError nothingThere) {
                        early = List.of();
                    }
                    assertEquals(List.of(), early, "what a preview and a failed run wrote");
                    driver.runUnrecorded(pipeline);
                    assertEquals(
                            StageDriver.tally(driver.read("input1.jsonl")),
                            StageDriver.tally(driver.preview(readBack).output(NAME)));
                }));
    }

    /** Returns the test that a stage type is documented. The other contracts include this test. */
    public static DynamicTest documented(StageDriver stage) {
        return test("it is documented, and its example has its properties", driver -> {
            String type = mapping(stage.yaml())
                    .get("type")
                    .map(Tree::toJson)
                    .map(String::valueOf)
                    .orElse("");
            Plugin<?> plugin = Objects.requireNonNull(
                    driver.plugins().find(type), "META-INF/services lists no plugin of that type");
            List<PropertySpec> properties = PropertySpec.of(plugin.configuration());
            Stage about = Plugins.describe(plugin);
            assertTrue(about.doc().endsWith("."), "its doc is a sentence");
            properties.forEach(property ->
                    assertFalse(property.annotation().value().isBlank(), property.name() + " says what it means"));
            Set<String> shown = new TreeSet<>(mapping("type: x\n" + about.example())
                    .without(List.of("type", "from"))
                    .entries()
                    .keySet());
            properties.stream()
                    .filter(PropertySpec::isRequired)
                    .forEach(property ->
                            assertTrue(shown.contains(property.name()), "its example has " + property.name()));
            properties.forEach(property -> shown.remove(property.name()));
            assertEquals(Set.of(), shown, "what its example has and it lacks");
        });
    }

    private static Tree.Mapping mapping(String yaml) throws IOException {
        Problems problems = new Problems(new PipelineText("stage.yaml", yaml));
        return PipelineFile.readMapping("a stage", problems)
                .orElseThrow(() -> new AssertionError(problems.show(Problems.Severity.TYPE)));
    }

    private static List<String> withNulls(List<String> records) {
        ObjectNode nulls = JsonNodeFactory.instance.objectNode();
        records.forEach(record -> PipelineDriver.json(record).fieldNames().forEachRemaining(nulls::putNull));
        return Stream.concat(records.stream(), Stream.of(nulls.toString())).toList();
    }

    private record Outcome(Map<JsonNode, Long> records, List<Long> counts) {}

    private static StagePlan planOf(PipelineDriver driver, String pipeline) throws IOException {
        return driver.plan(pipeline).stages().stream()
                .filter(stage -> stage.name().equals(NAME))
                .findFirst()
                .orElseThrow()
                .plan();
    }

    /** @param field the only field that is used after the stage, or empty if all are used */
    private static Outcome outcome(PipelineDriver driver, String pipeline, String field) throws IOException {
        List<String> ports = planOf(driver, pipeline).ports().stream()
                .map(port -> new Port(NAME, port).toString())
                .toList();
        String rest = ports.isEmpty()
                ? ""
                : "  - {type: union, from: " + ports + "}\n"
                        + (field.isEmpty()
                                ? ""
                                : "  - {type: select, fields: [" + JsonWriter.toText(Text.of(field)) + "]}\n")
                        + "  - {type: write-file, path: \"${folder}/out.jsonl\", mode: replace}\n";
        // An error handler makes the optimiser keep every field, since a reject holds the whole record.
        boolean handled = field.isEmpty() || driver.read("rejects.jsonl").size() > 0;
        StageCounts counts = Objects.requireNonNull(driver.runUnrecorded(pipeline + rest + (handled ? HANDLER : ""))
                .stages()
                .get(NAME));
        return new Outcome(
                StageDriver.tally(ports.isEmpty() ? List.of() : driver.read("out.jsonl")),
                List.of(counts.in(), counts.out(), counts.errors()));
    }

    /**
     * Checks that the stage gives the same values when only one output field is used. The optimiser then leaves out every input field that
     * the stage does not declare as needed.
     */
    private static void fieldsAlone(PipelineDriver driver, String pipeline) throws IOException {
        outcome(driver, pipeline, "");
        // Remove the input records that the stage rejects, so that no error handler is needed.
        List<JsonNode> rejected = driver.read("rejects.jsonl").stream()
                .map(reject -> reject.path("record"))
                .toList();
        if (Files.exists(driver.file("input1.jsonl"))) {
            driver.withFile(
                    "input1.jsonl",
                    driver.read("input1.jsonl").stream()
                            .filter(record -> !rejected.contains(record))
                            .map(JsonNode::toString)
                            .toArray(String[]::new));
        }
        Outcome whole = outcome(driver, pipeline, "");
        for (String field : planOf(driver, pipeline).schema().names()) {
            Map<JsonNode, Long> expected = new HashMap<>();
            whole.records()
                    .forEach((record, count) ->
                            expected.merge(((ObjectNode) record).deepCopy().retain(field), count, Long::sum));
            assertEquals(
                    new Outcome(expected, whole.counts()),
                    outcome(driver, pipeline, field),
                    "when only \"" + field + "\" is used");
        }
    }
}
