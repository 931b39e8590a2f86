package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.batch.Batch;
import dev.weir.api.batch.BatchEmitter;
import dev.weir.api.batch.Vector;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.Combiner;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.Ranked;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as bytes that compare in an order: the order's terms as keys, then the record, which settles 1.0 against 1.00, then
 * the position at which the record starts. Streams store these bytes, so the format must not change.
 *
 * <p>If some fields do not travel, the terms end before the first of those. A tie between two different records then fails the {@link
 * TieGuess}, unless a third record comes before both.
 */
final class RankedRecords {
    private final RowOrder order;
    private final TaskContext task;
    private final List<Node> terms = new ArrayList<>();
    private final BitSet descending = new BitSet();

    /** How many of the terms are written. Ties on those that the user named are rare, so it pays to leave the rest to the fold. */
    private final int written;

    private final RowCodec rows;
    private final ByteWriter bytes = new ByteWriter();

    /** @param isKept whether a stream may store the bytes */
    RankedRecords(RowOrder order, boolean isKept, TaskContext task) {
        this.order = order;
        this.task = task;
        this.rows = order.rows(task);
        for (Ordering.Term term : order.ordering().terms()) {
            if (terms.size() >= order.named()
                    && !order.carried().get(term.field().slot())) {
                break;
            }
            descending.set(terms.size(), term.descending());
            terms.add(Node.of(term.field()));
        }
        this.written = isKept || order.named() == 0 || !order.carriesAll() ? terms.size() : order.named();
    }

    /** The fold that picks the first of such records. */
    List<Fold> folds() {
        if (!order.carriesAll()) {
            return List.of(Fold.RANKED);
        }
        return written < terms.size() ? List.of(Fold.RANKED_THEN_FIELDS) : FirstOfEach.LEAST;
    }

    /** The values of the terms. A row whose unparsed JSON has no value gets an error. */
    Vector[] terms(Batch batch, RowErrors errors) {
        return evaluate(terms, batch, errors);
    }

    static Vector[] evaluate(List<Node> fields, Batch batch, RowErrors errors) {
        Vector[] columns = new Vector[fields.size()];
        Arrays.setAll(columns, i -> fields.get(i).evaluate(batch, errors));
        return columns;
    }

    /** Gives the bytes of a batch's rows. It stops at the first term that puts a row after its key's first record so far. */
    Combiner.RowValues of(Batch batch, Vector[] columns) {
        RowCodec.Encoder encoder = rows.encoder(batch);
        return (row, soFar) -> write(columns, encoder, row, soFar);
    }

    private byte @Nullable [] write(Vector[] columns, RowCodec.Encoder encoder, int row, byte @Nullable [] first) {
        bytes.clear();
        byte[] rival = first;
        for (int term = 0; term < written; term++) {
            int from = bytes.size();
            KeyCodec.write(columns[term], row, descending.get(term), bytes);
            if (rival != null) {
                int to = bytes.size();
                int sign = Arrays.compareUnsigned(bytes.array(), from, to, rival, from, Math.min(to, rival.length));
                if (sign > 0) {
                    return null;
                }
                rival = sign == 0 ? rival : null;
            }
        }
        int start = bytes.size();
        encoder.write(row, bytes);
        bytes.writeFixed(start, Ranked.LENGTH_BYTES);
        return bytes.toByteArray();
    }

    Output output(Emitter<Event> emitter) {
        return new Output(BatchEmitter.of(emitter));
    }

    /** Emits the records in such bytes, in batches. The caller flushes it at the end. */
    final class Output {
        private final RowCodec.Decoder decoder = order.decoder(task, task.batchRows());
        private final ByteReader reader = new ByteReader();
        private final BatchEmitter emitter;
        private boolean hasFailed;

        private Output(BatchEmitter emitter) {
            this.emitter = emitter;
        }

        void add(byte[] ranked) throws IOException {
            if (!hasFailed && Ranked.isTied(ranked)) {
                hasFailed = true;
                TieGuess.fail(task);
            }
            // After a failed guess a record could be the wrong one, and must not reach a stage that it could make fail.
            if (!hasFailed
                    && decoder.add(
                            reader.reset(ranked, Ranked.rankLength(ranked), ranked.length - Ranked.LENGTH_BYTES))) {
                flush();
            }
        }

        void flush() throws IOException {
            emitter.emit(decoder.take());
        }
    }
}
