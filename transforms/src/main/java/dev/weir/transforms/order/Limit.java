package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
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
import dev.weir.api.schema.Schema;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.Rejects;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.hints.Truncating;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;

/** The {@code limit} stage. */
public final class Limit implements Plugin<Limit.Config> {
    @Stage(
            type = "limit",
            doc = "Keeps at most so many records. After a `sort`, they are the first ones.",
            example = "rows: 10")
    public record Config(@Property("How many.") long rows) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        return step(context.input(), config.rows());
    }

    /** The step that keeps the first records. */
    public static StagePlan step(Schema input, long rows) {
        return StagePlan.of(
                new Head(rows, input), input, FieldFlow.passing(input).neverRejects());
    }

    /** The step that drops the first records. */
    public static StagePlan skipping(Schema input, long rows) {
        return StagePlan.of(
                new Tail(rows, new Head(Long.MAX_VALUE, input)),
                input,
                FieldFlow.passing(input).neverRejects());
    }

    private record Tail(long skipped, Head all) implements KeyedOperator {

        @Override
        public Exchange exchange() {
            return all.exchange();
        }

        @Override
        public Sender sender(TaskContext task, int input, Shuffle shuffle) {
            return all.sender(task, input, shuffle);
        }

        @Override
        public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
            RowCodec codec = new RowCodec(task.neededSlots(), task.metadata());
            SortedRows.emit(
                    records, skipped, Long.MAX_VALUE, codec, all.schema().shape(), task, emitter);
        }
    }

    /**
     * Keeps the first {@code rows} records. Each task sends up to that many, keyed by the task's index and then the record's position, so
     * that the single reducer sees them in input order.
     */
    private record Head(long rows, Schema schema) implements Truncating {
        @Override
        public Exchange exchange() {
            return Exchange.SINGLE;
        }

        @Override
        public Sender sender(TaskContext task, int input, Shuffle shuffle) {
            RowCodec codec = new RowCodec(task.neededSlots(), task.metadata());
            ByteWriter key = new ByteWriter();
            ByteWriter value = new ByteWriter();
            return new BatchSender() {
                private long sent;

                @Override
                public void send(Batch batch, Rejects rejects) throws IOException {
                    for (int i = 0; i < batch.count() && sent < rows; i++) {
                        key.clear();
                        key.writeFixed(task.index(), 4);
                        key.writeFixed(sent++, 8);
                        value.clear();
                        codec.write(batch, batch.selection().rows()[i], value);
                        shuffle.send(0, key, value);
                    }
                }
            };
        }

        /** Asks for no column to be read eagerly, because a task reads none once it has sent {@code rows} records. */
        @Override
        public Optional<BitSet> eagerSlots() {
            return Optional.of(new BitSet());
        }

        @Override
        public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
            RowCodec codec = new RowCodec(task.neededSlots(), task.metadata());
            SortedRows.emit(records, 0, rows, codec, schema.shape(), task, emitter);
        }
    }
}
