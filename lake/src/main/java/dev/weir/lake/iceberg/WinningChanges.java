package dev.weir.lake.iceberg;

import dev.weir.api.Emitter;
import dev.weir.api.UserException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.keyed.Exchange;
import dev.weir.api.keyed.KeyedOperator;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.FieldFlow;
import dev.weir.api.plugin.StagePlan;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.value.Text;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.order.Ordering;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The step that keeps one change for each key of a merge: the first in the order. Two different changes that tie for that place fail the run, since
 * nothing says which of them holds.
 */
record WinningChanges(MergeKeys keys, List<Ordering.Term> order) implements KeyedOperator {
    StagePlan plan() {
        return StagePlan.of(
                this,
                keys.changes(),
                FieldFlow.passing(keys.changes()).readsAll(0, keys.changes()).neverRejects());
    }

    @Override
    public Exchange exchange() {
        return Exchange.SORTED;
    }

    /**
     * Returns the sender, whose shuffle key is the merge key followed by the sort values. The shuffle value starts with the merge key's
     * length.
     */
    @Override
    public Sender sender(TaskContext task, int input, Shuffle shuffle) {
        RowCodec rows = RowCodec.ofAll(keys.changes(), task.metadata());
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        return (BatchSender) (batch, rejects) -> {
            RowErrors errors = new RowErrors(batch);
            Vector[] values = keys.of(batch, errors);
            List<Vector> ranks = order.stream()
                    .map(term -> Node.of(term.field()).evaluate(batch, errors))
                    .toList();
            RowCodec.Encoder encoder = rows.encoder(batch);
            errors.report(batch, rejects, (from, to) -> {
                Selection sent = batch.selection().between(from, to);
                for (int i = 0; i < sent.count(); i++) {
                    int row = sent.rows()[i];
                    key.clear();
                    for (Vector each : values) {
                        KeyCodec.write(each, row, false, key);
                    }
                    int hash = Long.hashCode(
                            new SplittableRandom(new Text(key.array(), 0, key.size()).hashCode()).nextLong());
                    value.clear();
                    value.writeCount(key.size());
                    for (int term = 0; term < ranks.size(); term++) {
                        KeyCodec.write(ranks.get(term), row, order.get(term).descending(), key);
                    }
                    encoder.write(row, value);
                    shuffle.send(hash, key, value);
                }
            });
        };
    }

    @Override
    public void receive(TaskContext task, Records records, Emitter<Event> emitter) throws IOException {
        BatchEmitter out = BatchEmitter.of(emitter);
        RowCodec rows = RowCodec.ofAll(keys.changes(), task.metadata());
        RowCodec.Decoder winners = rows.decoder(keys.changes().shape(), task.batchRows());
        ByteWriter firstKey = new ByteWriter();
        ByteWriter firstRow = new ByteWriter();
        while (records.nextBucket()) {
            firstKey.clear();
            while (records.next()) {
                ByteReader key = records.key();
                ByteReader row = records.value();
                int length = (int) row.readCount();
                if (firstKey.size() < length
                        || !Arrays.equals(
                                firstKey.array(), 0, length, key.array(), key.position(), key.position() + length)) {
                    copy(key, firstKey);
                    copy(row, firstRow);
                    if (winners.add(row)) {
                        out.emit(winners.take());
                    }
                } else if (key.compareRest(ByteReader.of(firstKey)) == 0 && !hasSameFields(row, firstRow)) {
                    throw new UserException("it has different changes to the key "
                            + keys.describe(rows.read(
                                    ByteReader.of(firstRow), keys.changes().shape()))
                            + (order.isEmpty()
                                    ? ". Say which wins with `order-by`, as in [seq desc]."
                                    : " that tie in its `order-by`. Add a field to it that settles which wins."));
                }
            }
        }
        out.emit(winners.take());
    }

    private static void copy(ByteReader from, ByteWriter to) {
        to.clear();
        to.write(from.array(), from.position(), from.remaining());
    }

    /** Compares two changes without their metadata, since the same change may be delivered twice with different metadata. */
    private static boolean hasSameFields(ByteReader row, ByteWriter other) {
        ByteReader first = ByteReader.of(other);
        RowCodec.skipMetadata(first);
        RowCodec.skipMetadata(row);
        return row.compareRest(first) == 0;
    }
}
