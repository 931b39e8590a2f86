package dev.weir.transforms.order;

import dev.weir.api.Emitter;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.event.Event;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.Combiner;
import dev.weir.transforms.table.Fold;
import dev.weir.transforms.table.Ranked;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes records as bytes that compare in a given order. The bytes are the order's terms as keys, then the record, which breaks ties such
 * as 1.0 against 1.00, then the position at which the record starts. Streams store these bytes, so the format must not change.
 *
 * <p>If some fields are not shuffled, the terms end before the first of those fields. A tie between two different records then fails the
 * {@link TieGuess}, unless a third record comes before both.
 */
final class RankedRecords {
    private final RowOrder order;
    private final TaskContext task;
    private final List<Node> terms = new ArrayList<>();
    private final BitSet descending = new BitSet();

    /**
     * How many of the terms are encoded as keys. Ties on the terms that the user named are rare, so where possible the other terms are left
     * for the fold to compare.
     */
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

    /** Returns the fold that picks the first of several encoded records, as a list of one. */
    List<Fold> folds() {
        if (!order.carriesAll()) {
            return List.of(Fold.RANKED);
        }
        return written < terms.size() ? List.of(Fold.RANKED_THEN_FIELDS) : FirstOfEach.LEAST;
    }

    /** Evaluates the terms. A row gets an error if a term is unparsed JSON that cannot be converted to a value. */
    Vector[] terms(Batch batch, RowErrors errors) {
        return evaluate(terms, batch, errors);
    }

    static Vector[] evaluate(List<Node> fields, Batch batch, RowErrors errors) {
        Vector[] columns = new Vector[fields.size()];
        Arrays.setAll(columns, i -> fields.get(i).evaluate(batch, errors));
        return columns;
    }

    /**
     * Returns a function that encodes a row of the batch. The function gives up, and returns null, as soon as a term puts the row after the
     * first record of its key so far.
     */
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

    /** Decodes encoded records and emits them in batches. The caller must flush it at the end. */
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
            // After a failed guess a record could be the wrong one, so emit nothing more: it might make a later stage
            // fail.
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
