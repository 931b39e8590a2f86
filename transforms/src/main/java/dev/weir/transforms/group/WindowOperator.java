package dev.weir.transforms.group;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.event.FieldRef;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.OrderedText;
import dev.weir.transforms.order.Ordering;
import dev.weir.transforms.order.RowOrder;
import dev.weir.transforms.order.TextOrderCheck;
import dev.weir.transforms.order.TieGuess;
import dev.weir.transforms.table.KeyTable;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.ChunkedShuffle;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.RecordEncoder;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.hints.Narrowable;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Computes window columns. The shuffle delivers each key's records in order, and the reducer reads them in batches. It holds only as many
 * records as {@code lag} and {@code lead} reach, or the whole group if a column needs that. Each shuffled value starts with its
 * {@link KeyLengths}.
 *
 * @param outputs the expression for each output slot that the operator sets
 */
record WindowOperator(
        List<FieldRef> keys,
        RowOrder order,
        BitSet alwaysRead,
        List<WindowColumn> columns,
        Map<Integer, Node> outputs,
        Schema schema)
        implements Narrowable, TextOrderCheck {
    /** The batch size when a measure builds a collection. It is small because each row may hold a list as long as its group. */
    private static final int ROWS_WITH_LISTS = 4;

    @Override
    public Exchange exchange() {
        return keys.isEmpty() ? Exchange.SINGLE : Exchange.SORTED;
    }

    @Override
    public KeyedOperator narrowed(BitSet present) {
        return new WindowOperator(keys, order.carrying(present), alwaysRead, columns, outputs, schema);
    }

    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        List<Ordering.Term> groupTerms =
                keys.stream().map(field -> new Ordering.Term(field, false)).toList();
        RowCodec rows = order.rows(task);
        RecordEncoder encoder = new RecordEncoder();
        BatchSender sender = (arrived, rejects) -> {
            RowErrors errors = new RowErrors(arrived);
            RowOrder.Keys group = new RowOrder.Keys(groupTerms, arrived, errors);
            RowOrder.Keys named = order.namedKeys(arrived, errors);
            Batch batch = order.accepted(arrived, errors, rejects, task);
            KeyLengths lengths = new KeyLengths(batch.count());
            List<ColumnEncoder> key = group.columns(batch.selection());
            key.add(lengths.afterGroup());
            key.addAll(named.columns(batch.selection()));
            key.add(lengths.afterRank());
            key.addAll(order.tieKeys(batch).columns(batch.selection()));
            List<ColumnEncoder> value = rows.columns(batch);
            value.add(0, lengths);
            encoder.encode(
                    key,
                    value,
                    batch.count(),
                    (first, records) -> ChunkedShuffle.send(
                            shuffle, KeyTable.shuffleHashes(records, lengths.groupEnds()), records));
        };
        List<OrderedText> texts = new ArrayList<>(order.ordering().texts());
        texts.addAll(Measure.orderedText(measures()));
        return TextOrderCheck.sampling(sender, texts, task);
    }

    private List<Measure> measures() {
        return columns.stream()
                .flatMap(column -> column instanceof WindowColumn.Running running
                        ? Stream.of(running.measure())
                        : column instanceof WindowColumn.Framed framed ? Stream.of(framed.measure()) : Stream.empty())
                .toList();
    }

    @Override
    public Optional<Comparator<ByteReader>> tieBreaker(TaskContext task) {
        if (!order.carriesAll() && !keys.isEmpty() && columns.stream().allMatch(WindowOperator::isRank)) {
            // Records that tie get the same ranks in any order, and the output of a window with keys is in no order.
            return Optional.of(ByteReader::compareRest);
        }
        Comparator<ByteReader> rows = order.tieBreaker(task);
        return Optional.of((a, b) -> rows.compare(KeyLengths.skip(a), KeyLengths.skip(b)));
    }

    private static boolean isRank(WindowColumn column) {
        return column == WindowColumn.Place.RANK || column == WindowColumn.Place.DENSE_RANK;
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        int mostRows = measures().stream().anyMatch(Measure::isCollection) ? ROWS_WITH_LISTS : task.batchRows();
        RowCodec rows = order.rows(task);
        ByteWriter previous = new ByteWriter();
        try (WindowOutput output = new WindowOutput(this, task, BatchEmitter.of(emitter))) {
            ChunkedRecords.forEachChunk(records, RecordChunk.forBatch(mostRows, task.memory()), chunk -> {
                int[] positions = new int[chunk.size()];
                byte[] starts = KeyLengths.read(chunk, previous, positions);
                output.add(
                        rows.read(order.ordering().schema().shape(), chunk, positions, chunk.size()),
                        starts,
                        chunk.byteCount());
            });
            output.finish();
        }
    }

    @Override
    public Optional<Revision> verify(List<Serializable> findings) {
        return TieGuess.revision(findings).or(() -> TextOrderCheck.super.verify(findings));
    }
}
