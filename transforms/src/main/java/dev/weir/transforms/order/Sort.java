package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.Name;
import dev.weir.api.plugin.Plugin;
import dev.weir.api.plugin.Property;
import dev.weir.api.plugin.Stage;
import dev.weir.api.plugin.StageContext;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.codec.ChunkedShuffle;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordEncoder;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.hints.Narrowable;
import dev.weir.values.hints.Truncatable;
import java.io.IOException;
import java.io.Serializable;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The {@code sort} stage. */
public final class Sort implements Plugin<Sort.Config> {
    @Stage(
            type = "sort",
            doc =
                    "Puts the records in one order over all part files. Stages that work record by record keep it. Nulls come last in both directions, and ties break on the whole record.",
            example = "by: [revenue desc, name]")
    public record Config(
            @Property("The fields, each with `desc` after it to reverse it.")
            List<Name> by) {}

    @Override
    public StagePlan plan(Config config, StageContext context) {
        return step(RowOrder.of(Ordering.bind(config.by(), context), config.by().size()), context);
    }

    /** The step that puts records in an order. */
    public static StagePlan step(RowOrder order, StageContext context) {
        return StagePlan.of(
                new InOrder(order, TieGuess.hasFailed(context) ? order.carried() : order.namedSlots()),
                order.ordering().schema(),
                order.ordering().flow());
    }

    private record InOrder(RowOrder order, BitSet alwaysRead) implements Narrowable, Truncatable, TextOrderCheck {
        @Override
        public Exchange exchange() {
            return Exchange.TOTAL_ORDER;
        }

        @Override
        public KeyedOperator narrowed(BitSet present) {
            return new InOrder(order.carrying(present), alwaysRead);
        }

        @Override
        public Optional<KeyedOperator> first(long rows) {
            return rows > 0 && rows <= Top.MOST_ROWS ? Optional.of(new Top(order, (int) rows)) : Optional.empty();
        }

        @Override
        public Sender sender(TaskContext task, int input, Shuffle shuffle) {
            RowCodec rows = order.rows(task);
            RecordEncoder encoder = new RecordEncoder();
            BatchSender sender = (arrived, rejects) -> {
                RowErrors errors = new RowErrors(arrived);
                RowOrder.Keys named = order.namedKeys(arrived, errors);
                Batch batch = order.accepted(arrived, errors, rejects, task);
                List<ColumnEncoder> key = named.columns(batch.selection());
                key.addAll(order.tieKeys(batch).columns(batch.selection()));
                encoder.encode(
                        key,
                        rows.columns(batch),
                        batch.count(),
                        (first, records) -> ChunkedShuffle.send(shuffle, new int[records.size()], records));
            };
            return TextOrderCheck.sampling(sender, order.ordering().texts(), task);
        }

        @Override
        public Optional<Comparator<ByteReader>> tieBreaker(TaskContext task) {
            return Optional.of(order.tieBreaker(task));
        }

        @Override
        public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
            SortedRows.emit(
                    records,
                    0,
                    Long.MAX_VALUE,
                    order.rows(task),
                    order.ordering().schema().shape(),
                    task,
                    emitter);
        }

        @Override
        public Optional<Revision> verify(List<Serializable> findings) {
            return TieGuess.revision(findings).or(() -> TextOrderCheck.super.verify(findings));
        }
    }
}
