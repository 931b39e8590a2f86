package dev.weir.etl.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.PreviewContext;
import dev.weir.api.PreviewEmitter;
import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.plugin.Transform;
import dev.weir.etl.plan.Plan;
import dev.weir.etl.plan.Planner;
import dev.weir.etl.shuffle.Ranges;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Problems;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.values.batch.Batch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mrunit.mapreduce.MapDriver;
import org.apache.hadoop.mrunit.mapreduce.ReduceDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the mapper and the reducer with MRUnit, from a configuration alone. */
class TaskTest {
    private static final BytesWritable FIRST_BUCKET = new BytesWritable(new byte[] {0, 0, -1});

    private static final String STAGES = """
            stages:
              - {name: words, type: words}
              - {name: measured, type: measure}
              - {name: collected, type: collect}
              - {name: out, type: lines, path: out}
            """;
    private static final String HANDLER = "errors: {type: lines, path: bad}\n";

    @TempDir
    Path folder;

    private void configure(Configuration configuration, String pipeline, String attempt) throws IOException {
        Problems problems = new Problems(new PipelineText("test.yaml", pipeline));
        Plan plan = new Planner(
                        new Validator(Map.of(), WordPlugins.ALL, Datasets.NONE, configuration)
                                .validate(problems, Validator.Session.NONE),
                        Set.of())
                .plan();
        assertThat(problems.show(Problems.Severity.WARNING)).isEmpty();
        Map<Integer, URI> sinks = Map.of(
                3, folder.resolve("out").toUri(), 4, folder.resolve("bad").toUri());
        new TaskPlan(
                        "run",
                        Instant.EPOCH,
                        plan.steps(),
                        2,
                        Ranges.WHOLE,
                        false,
                        new JobFolder(folder.toUri()),
                        sinks,
                        Map.of(),
                        1 << 20,
                        new Secrets(),
                        PreviewLink.None.INSTANCE)
                .putIn(configuration, new org.apache.hadoop.security.Credentials());
        configuration.set(MRJobConfig.TASK_ATTEMPT_ID, attempt);
        configuration.setStrings(
                "io.serializations", WritableSerialization.class.getName(), JavaSerialization.class.getName());
    }

    private MapDriver<NullWritable, MapInput, BytesWritable, BytesWritable> mapper(String pipeline, String sentence)
            throws IOException {
        MapDriver<NullWritable, MapInput, BytesWritable, BytesWritable> driver =
                MapDriver.newMapDriver(new ETLMapper());
        configure(driver.getConfiguration(), pipeline, "attempt_1_0001_m_000000_0");
        return driver.withInput(NullWritable.get(), new MapInput(0, new WordPlugins.Words.Sentence(sentence, 0)));
    }

    private static BytesWritable bytes(String text) {
        return new BytesWritable(text.getBytes(UTF_8));
    }

    private Path staged(String prefix) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private TaskReport report() throws IOException {
        return ObjectSerializer.fromBytes(
                Files.readAllBytes(staged(TaskReport.PREFIX)), TaskReport.class, new Configuration());
    }

    private static List<Long> counts(TaskReport report, int step) {
        StageCounts counts = report.counts().get(step);
        return List.of(counts.in(), counts.out(), counts.errors());
    }

    @Test
    void theMapperRunsTheStagesUpToTheShuffleAndCountsThem() throws IOException {
        mapper(HANDLER + STAGES, "river bad dam")
                .withOutput(FIRST_BUCKET, bytes("\u0001\u0005" + "5river" + "\u0001\u0003" + "3dam"))
                .runTest();

        TaskReport report = report();
        assertThat(List.of(counts(report, 0), counts(report, 1), counts(report, 2)))
                .containsExactly(List.of(3L, 3L, 0L), List.of(3L, 2L, 1L), List.of(2L, 0L, 0L));
        assertThat(report.findings().get(0)).containsExactly(3L);
        assertThat(staged("part-m"))
                .hasContent(
                        "{\"stage\":\"measured\",\"code\":\"rude\",\"message\":\"a bad word\",\"record\":{\"word\":\"bad\"}}");
    }

    @Test
    void aRejectThatNobodyTakesIsReportedWithItsPlaceAndVoidsTheOutput() throws IOException {
        assertThat(mapper(STAGES, "river bad").run()).isEmpty();

        assertThat(report().fault()).isEqualTo(new TaskReport.Fault(1, true, "a bad word", "sentence", 1));
        assertThat(report().voided()).isTrue();
    }

    @Test
    void aFieldThatAStageNeverDeclaredFailsTheTaskAndTheDriverLearnsWhy() throws IOException {
        assertThatThrownBy(mapper(STAGES, "rogue")::run).hasMessageContaining("\"other\"");
        assertThat(new JobFolder(folder.toUri()).failure(new Configuration()))
                .get()
                .asString()
                .contains("Stage \"measured\" emitted the field \"other\"");
    }

    @Test
    void aTaskOfAStoppedJobDoesNoWork() throws IOException {
        new JobFolder(folder.toUri()).raise(JobFolder.Flag.STOP, new Configuration());
        assertThatThrownBy(mapper(STAGES, "river")::run).hasMessage("The job was stopped");
    }

    @Test
    void theReducerRunsTheStagesAfterTheShuffle() throws IOException {
        ReduceDriver<BytesWritable, BytesWritable, NullWritable, NullWritable> driver =
                ReduceDriver.newReduceDriver(new ETLReducer());
        configure(driver.getConfiguration(), STAGES, "attempt_1_0001_r_000000_0");
        driver.withInput(
                        FIRST_BUCKET,
                        List.of(
                                bytes("\u0001\u0005" + "5river" + "\u0001\u0003" + "3dam"),
                                bytes("\u0001\u0003" + "3eel")))
                .runTest();

        assertThat(staged("part-r")).hasContent("{\"line\":\"3=dam\"}\n{\"line\":\"3=eel\"}\n{\"line\":\"5=river\"}");
        assertThat(counts(report(), 3)).containsExactly(3L, 3L, 0L);
    }

    @Test
    void aPreviewSeesAStagesInputsOutputsAndRejects() throws IOException {
        Configuration configuration = new Configuration();
        configure(configuration, STAGES, "attempt_1_0001_m_000000_0");
        List<String> seen = new ArrayList<>();
        PreviewContext preview = new PreviewContext() {
            @Override
            public boolean isPreviewEnabled() {
                return true;
            }

            @Override
            public PreviewEmitter getPreviewEmitter() {
                return (key, property, value) -> seen.add(key + " " + property + " " + value);
            }
        };
        TaskScope.run(
                new org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl(
                        configuration, new org.apache.hadoop.mapreduce.TaskAttemptID()),
                task -> {
                    TrackedEmitter emitter =
                            new TrackedEmitter(task, 1, new TrackedTransform[1][0], new TrackedTransform[0], preview);
                    TrackedTransform tracked = new TrackedTransform(
                            "measured",
                            (Transform.Stateless) task.plan().steps().get(1).operator(),
                            emitter,
                            task.counts(1),
                            preview);
                    for (String word : List.of("dam", "bad")) {
                        Event event = new Event(EventMetadata.at(Instant.EPOCH));
                        event.put("word", word);
                        tracked.transform(Batch.of(event));
                    }
                });

        assertThat(seen)
                .containsExactly(
                        "measured inputData {\"word\":\"dam\"}",
                        "measured outputData {\"length\":3,\"word\":\"dam\"}",
                        "measured inputData {\"word\":\"bad\"}",
                        "measured errorData {\"stage\":\"measured\",\"code\":\"rude\",\"message\":\"a bad word\",\"record\":{\"word\":\"bad\"}}");
    }
}
