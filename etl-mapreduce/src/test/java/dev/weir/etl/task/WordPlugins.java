package dev.weir.etl.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.BadRecordException;
import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.FileSink;
import dev.weir.api.io.FileSystems;
import dev.weir.api.io.Source;
import dev.weir.api.io.SplitReader;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.plugin.Transform;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.etl.plugins.Plugins;
import dev.weir.values.batch.BatchOutput;
import dev.weir.values.convert.TextWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A source, a transform, a keyed stage and a sink, written as anyone else's plugins would be. */
final class WordPlugins {
    static final Plugins ALL = new Plugins(List.of(new Words(), new Measure(), new Collect(), new Lines()));

    private WordPlugins() {}

    /** Gives one record for each word of a split. */
    static final class Words implements Plugin<Words.Config> {
        @Stage(type = "words", inputs = Stage.Inputs.NONE, doc = "", example = "")
        record Config(
                @Property(value = "One split for each.", mayBeEmpty = true)
                List<String> sentences) {}

        record Sentence(String text, long bytes) implements Source.Split {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            return StagePlan.of(
                    new Splitter(config.sentences()), Schema.of(new Field("word", Type.STRING)), new FieldFlow());
        }
    }

    private record Splitter(List<String> sentences) implements Source {
        @Override
        public long bytes() {
            return 0;
        }

        @Override
        public List<Split> splits(long splitBytes, Configuration configuration) {
            return sentences.stream()
                    .<Split>map(text -> new Words.Sentence(text, 1))
                    .toList();
        }

        @Override
        public SplitReader open(Split split, TaskContext task, Configuration configuration) {
            return new SplitReader() {
                private long offset;

                @Override
                public boolean read(Output output) throws IOException {
                    assertThat(output).as("a task takes batches").isInstanceOf(BatchOutput.class);
                    for (String word : ((Words.Sentence) split).text().split(" ")) {
                        Event event = new Event(task.metadata());
                        event.put("word", word);
                        output.emit(event);
                        offset++;
                    }
                    return false;
                }

                @Override
                public long bytesRead() {
                    return 0;
                }

                @Override
                public String file() {
                    return "sentence";
                }

                @Override
                public long offset() {
                    return offset;
                }

                @Override
                public Serializable finding() {
                    return offset;
                }

                @Override
                public void close() {}
            };
        }
    }

    /** Adds a word's length, ahead of the word in its schema. It rejects "bad", and on "rogue" adds a field that it never declared. */
    static final class Measure implements Plugin<Measure.Config> {
        @Stage(type = "measure", doc = "", example = "")
        record Config() {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            Transform.Stateless measure = (event, emitter) -> {
                String word = event.get("word", String.class);
                if (word.equals("bad")) {
                    throw new BadRecordException("rude", "a bad word");
                }
                event.put(word.equals("rogue") ? "other" : "length", word.length());
                emitter.emit(event);
            };
            return StagePlan.of(
                    measure,
                    Schema.of(new Field("length", Type.LONG), new Field("word", Type.STRING)),
                    new FieldFlow().readsAll(0, context.input()));
        }
    }

    /** Sorts records by their first slot, as text. */
    static final class Collect implements Plugin<Collect.Config> {
        @Stage(type = "collect", doc = "", example = "")
        record Config() {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            return StagePlan.of(
                    new Collector(),
                    Schema.of(new Field("line", Type.STRING)),
                    new FieldFlow().readsAll(0, context.input()));
        }
    }

    private record Collector() implements KeyedOperator {
        @Override
        public Exchange exchange() {
            return Exchange.SINGLE;
        }

        @Override
        public Sender sender(TaskContext task, int input, Shuffle shuffle) {
            return event -> {
                ByteWriter key = new ByteWriter();
                ByteWriter value = new ByteWriter();
                TextWriter.write(event.value(0), key);
                TextWriter.write(event.value(1), value);
                shuffle.send(0, key, value);
            };
        }

        @Override
        public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
            for (boolean any = records.nextBucket(); any && records.next(); ) {
                Event event = new Event(task.metadata());
                event.put("line", text(records.key()) + "=" + text(records.value()));
                emitter.emit(event);
            }
        }

        private static String text(ByteReader bytes) {
            return new String(bytes.array(), bytes.position(), bytes.remaining(), UTF_8);
        }
    }

    /** Writes each record as a line of JSON. */
    static final class Lines implements Plugin<Lines.Config> {
        @Stage(type = "lines", doc = "", example = "")
        record Config(@Property("Where.") String path) {}

        @Override
        public StagePlan plan(Config config, StageContext context) {
            return StagePlan.sink(
                    new LineSink(new FileSink.Destination(config.path(), true, "", FileSink.Mode.FAIL, false)),
                    context.input());
        }
    }

    private record LineSink(Destination destination) implements FileSink {
        @Override
        public EventWriter open(Parts parts, TaskContext task, Configuration configuration) throws IOException {
            Path file = parts.next(List.of());
            StringBuilder lines = new StringBuilder();
            return new EventWriter() {
                @Override
                public void write(Event event) {
                    lines.append(event).append('\n');
                }

                @Override
                public void finish() throws IOException {
                    try (OutputStream out = FileSystems.of(file, configuration).create(file)) {
                        out.write(lines.toString().getBytes(UTF_8));
                    }
                }
            };
        }

        @Override
        public void writeEmpty(Path file, Configuration configuration) throws IOException {
            java.nio.file.Files.createFile(FileSystems.toLocal(file));
        }

        @Override
        public void join(List<Path> parts, Path whole, Configuration configuration) throws IOException {
            try (OutputStream out = FileSystems.of(whole, configuration).create(whole)) {
                for (Path part : parts) {
                    java.nio.file.Files.copy(FileSystems.toLocal(part), out);
                }
            }
        }
    }
}
