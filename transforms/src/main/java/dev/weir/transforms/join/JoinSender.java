package dev.weir.transforms.join;

import dev.weir.api.keyed.Shuffle;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.KeyTable;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchSender;
import dev.weir.values.batch.Rejects;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.ChunkedShuffle;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.RecordEncoder;
import dev.weir.values.codec.RowByRowColumn;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Sends one input of a join to the shuffle: each record's key, which is empty if any part is null, and the fields that are needed. */
final class JoinSender implements BatchSender {
    private final HashJoin join;
    private final int input;
    private final RowCodec codec;
    private final Shuffle shuffle;
    private final RecordEncoder encoder = new RecordEncoder();

    JoinSender(HashJoin join, int input, TaskContext task, Shuffle shuffle) {
        this.join = join;
        this.input = input;
        this.codec = join.rows(task, input);
        this.shuffle = shuffle;
    }

    @Override
    public void send(Batch batch, Rejects rejects) throws IOException {
        RowErrors errors = new RowErrors(batch);
        KeyedBatch keys = KeyedBatch.evaluate(join.keys().get(input), batch, errors);
        errors.report(batch, rejects, (from, to) -> {});
        Selection sent = join.kind().keepsUnmatched(input) ? errors.survivors(batch.selection()) : keys.rows();
        if (!sent.isEmpty()) {
            encoder.encode(
                    keyColumns(keys, sent),
                    codec.columns(batch.select(sent)),
                    sent.count(),
                    (first, records) -> send(records));
        }
    }

    private static List<ColumnEncoder> keyColumns(KeyedBatch keys, Selection sent) {
        if (sent.count() == keys.rows().count()) {
            return KeyFormat.PLAIN.columns(keys.columns(), sent);
        }
        BitSet keyed = new BitSet();
        Arrays.stream(keys.rows().rows(), 0, keys.rows().count()).forEach(keyed::set);
        return List.of(new RowByRowColumn((record, out) -> {
            if (keyed.get(sent.rows()[record])) {
                KeyFormat.writePlain(keys.columns(), sent.rows()[record], out);
            }
        }));
    }

    /** Sends the records, hashing those with a null key by their values. They match nothing, so they need not all go to one reducer. */
    private void send(RecordChunk records) throws IOException {
        int[] hashedEnds = Arrays.copyOf(records.valueStarts(), records.size());
        for (int i = 0; i < hashedEnds.length; i++) {
            hashedEnds[i] = records.keyLength(i) == 0 ? records.ends()[i] : hashedEnds[i];
        }
        ChunkedShuffle.send(shuffle, KeyTable.shuffleHashes(records, hashedEnds), records);
    }
}
