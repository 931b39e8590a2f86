package dev.weir.service.dashboards;

import dev.weir.api.io.CommitMessage;
import dev.weir.api.io.EventWriter;
import dev.weir.api.io.Sink;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.etl.text.Secrets;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchWriter;
import dev.weir.values.batch.Rejects;
import dev.weir.values.convert.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The sink of a chart's pipeline. Each task keeps its first rows and hands them to the driver as its commit message, so nothing is
 * published. In a message a row is a line, and its cells are JSON between tabs.
 *
 * @param secrets the secrets that the pipeline uses, which are hidden in the cells as they are in a preview
 */
record RowCollector(Secrets secrets) implements Plugin<RowCollector.Config> {
    static final String TYPE = "(rows)";

    /** The most characters that a result's cells have in all. */
    static final int MAX_CHARACTERS = 2_000_000;

    /** The last line of a task that had more rows than it kept. No row looks like it, since it is not JSON. */
    private static final String MORE = "+";

    @Stage(type = TYPE, doc = "Gives its first rows to the driver.", example = "rows: 10")
    record Config(
            @Property("How many rows to keep.") long rows,
            @Property("The only field to keep.") Optional<String> field) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        Schema input = context.inputs().get(0);
        List<String> fields = config.field()
                .map(List::of)
                .orElseGet(() -> input.fields().stream().map(Field::name).toList());
        return StagePlan.sink(new FirstRows(fields, config.rows(), secrets), input);
    }

    /**
     * Returns the first rows of the result from the tasks' messages, with no gaps. There are fewer than the limit if they are very large.
     */
    static List<List<String>> rows(List<CommitMessage> messages, int limit) {
        List<List<String>> rows = new ArrayList<>();
        long characters = 0;
        for (CommitMessage message : messages) {
            for (String line : message.text().lines().toList()) {
                characters += line.length();
                if (line.equals(MORE) || rows.size() == limit || characters > MAX_CHARACTERS) {
                    return rows;
                }
                rows.add(List.of(line.split("\t", -1)));
            }
        }
        return rows;
    }

    private record FirstRows(List<String> fields, long limit, Secrets secrets) implements Sink {
        @Override
        public EventWriter open(Staging staging, String attempt, TaskContext task) {
            return new Writer(this);
        }

        String line(Map<String, @Nullable Object> row) {
            return fields.stream()
                    .map(name ->
                            JsonWriter.toText(secrets.hideIn(row.get(name))).toString())
                    .collect(Collectors.joining("\t"));
        }
    }

    private static final class Writer implements BatchWriter {
        private final FirstRows sink;
        private final StringBuilder lines = new StringBuilder();
        private long rows;
        private boolean isFull;

        Writer(FirstRows sink) {
            this.sink = sink;
        }

        @Override
        public void write(Batch batch, Rejects rejects) {
            for (int i = 0; i < batch.count() && !isFull; i++) {
                String line = sink.line(batch.event(batch.selection().rows()[i]).toMap());
                isFull = ++rows > sink.limit() || lines.length() + line.length() > MAX_CHARACTERS;
                lines.append(isFull ? MORE : line).append('\n');
            }
        }

        @Override
        public void finish() {}

        @Override
        public String commitMessage() {
            return lines.toString();
        }
    }
}
