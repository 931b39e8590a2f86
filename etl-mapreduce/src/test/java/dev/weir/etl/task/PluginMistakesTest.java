package dev.weir.etl.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.io.Action;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Operator;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.Steps;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.driver.Run;
import dev.weir.etl.graph.PassOn;
import dev.weir.etl.job.NioLocalFileSystem;
import dev.weir.etl.plan.Resources;
import dev.weir.etl.plugins.Plugins;
import dev.weir.etl.run.RunListener;
import dev.weir.etl.run.RunReport;
import dev.weir.etl.text.PipelineText;
import dev.weir.etl.text.Secrets;
import dev.weir.etl.validate.Datasets;
import dev.weir.etl.validate.Validator;
import dev.weir.values.batch.BatchTransform;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.ChunkedShuffle;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A plugin that breaks its contract fails the run, with its stage's name. It never gives wrong rows, or too few. */
class PluginMistakesTest {
    private static final Schema WORD = Schema.of(new Field("word", Type.ANY));

    @TempDir
    Path folder;

    record Mine(Supplier<Operator> operator) implements Plugin<Mine.Config> {
        @Stage(type = "mine", doc = "", example = "")
        record Config(@Property("") Optional<Integer> size) {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            return planOf(operator.get());
        }
    }

    private static StagePlan planOf(Operator operator) {
        return StagePlan.of(operator, WORD, new FieldFlow().readsAll(0, WORD));
    }

    private RunReport run(Operator operator) {
        return run(() -> operator, "");
    }

    private RunReport run(Supplier<Operator> operator, String properties) {
        Configuration configuration = new Configuration();
        configuration.set(Resources.SCRATCH, folder.toString());
        NioLocalFileSystem.use(configuration);
        // There is more than a batch of words, so the stage under test is called from inside the one before it.
        String yaml = """
                stages:
                  - {type: words, sentences: ["%s"]}
                  - {name: first, type: measure}
                  - {name: faulty, type: mine%s}
                  - {type: lines, path: "%s"}
                errors: {type: lines, path: "%s"}
                """.formatted("a b c ".repeat(1000), properties, folder.resolve("out"), folder.resolve("bad"));
        Plugins plugins = new Plugins(List.of(
                new WordPlugins.Words(), new WordPlugins.Measure(), new WordPlugins.Lines(), new Mine(operator)));
        return new Run(
                        "id",
                        Instant.EPOCH,
                        new PipelineText("test.yaml", yaml),
                        new Validator(Map.of(), plugins, Datasets.NONE, configuration),
                        new Secrets(),
                        new RunListener() {})
                .execute();
    }

    private void assertFails(RunReport report, String reason) {
        assertThat(report.failure()).contains("\"faulty\"", reason);
        assertThat(folder.resolve("out")).doesNotExist();
    }

    static Stream<Object> foreignValues() {
        return Stream.of(300, (short) 3, BigInteger.TEN, "text", List.of(300), Map.of("n", List.of(300)));
    }

    @ParameterizedTest
    @MethodSource("foreignValues")
    void aSlotWithAClassThatWeirDoesNotUse(Object value) {
        Transform.Stateless put =
                (event, emitter) -> emitter.emit(new Event(WORD.shape(), new Object[] {value}, event.getMetadata()));
        assertFails(run(put), "A slot holds a java.");
    }

    @Test
    void aVectorWithAClassThatWeirDoesNotUse() {
        BatchTransform put = (batch, emitter) -> new VectorBuilder(batch.size()).set(0, 300);
        assertFails(run(put), "A slot holds a java.lang.Integer");
    }

    @Test
    void aRejectThatIsThrownForABatch() {
        BatchTransform rejecting = (batch, emitter) -> {
            if (batch.count() == TaskContext.DEFAULT_BATCH_ROWS) {
                throw new BadRecordException("seven", "it is seven");
            }
        };
        assertFails(run(rejecting), "must reject each row through its emitter");
    }

    /** Sends every word to one bucket, and emits one record from each bucket. It also checks that the task hands it the fast forms of the shuffle and of the records. */
    record FirstOfBucket(Exchange exchange, boolean entersBuckets) implements KeyedOperator {
        @Override
        public Sender sender(TaskContext task, int input, Shuffle shuffle) {
            assertThat(shuffle).isInstanceOf(ChunkedShuffle.class);
            return event -> {
                ByteWriter key = new ByteWriter();
                key.writeAscii(event.get("word", String.class));
                shuffle.send(0, key, new ByteWriter());
            };
        }

        @Override
        public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
            assertThat(records).isInstanceOf(ChunkedRecords.class);
            while ((!entersBuckets || records.nextBucket()) && records.next()) {
                emitter.emit(new Event(
                        WORD.shape(), new Object[] {(long) records.key().readByte()}, task.metadata()));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReceiverThatForgetsTheBuckets(Exchange exchange) {
        assertFails(run(new FirstOfBucket(exchange, false)), "Records.next was called before Records.nextBucket");
    }

    @ParameterizedTest
    @EnumSource
    void itIsNoMistakeToLeaveABucketEarly(Exchange exchange) {
        assertThat(run(new FirstOfBucket(exchange, true)).failure()).isEmpty();
        assertThat(folder.resolve("out")).hasContent("{\"word\":97}");
    }

    @Test
    void aClassThatThisWeirLacks() {
        Transform.Stateless old = (event, emitter) -> {
            throw new NoClassDefFoundError("dev/weir/api/Names");
        };
        assertFails(run(old), "built for another version of Weir");
        assertFails(
                run(
                        () -> {
                            throw new NoClassDefFoundError("dev/weir/api/Names");
                        },
                        ""),
                "built for another version of Weir");
    }

    record TwoRoles() implements Transform.Stateless, Action {
        @Override
        public void transform(Event event, Emitter<Event> emitter) {}

        @Override
        public void run(Configuration configuration) {}
    }

    @Test
    void anOperatorWithTwoRoles() {
        assertFails(run(new TwoRoles()), "more than one role: Transform and Action");
        Steps.Part part = new Steps.Part("only", planOf(new TwoRoles()), List.of(new Steps.StageInput(0)), 0);
        assertFails(run(new Steps(List.of(part), List.of())), "more than one role: Transform and Action");
    }

    @Test
    void aPropertyOfATypeThatNoFileCanGive() {
        assertFails(run(PassOn::new, ", size: 3"), "declares size as Integer");
    }
}
