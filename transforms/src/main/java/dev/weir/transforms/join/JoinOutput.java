package dev.weir.transforms.join;

import dev.weir.api.batch.Batch;
import dev.weir.api.batch.BatchEmitter;
import dev.weir.api.batch.EventBuffer;
import dev.weir.api.batch.Selection;
import dev.weir.api.codec.RowCodec;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Emits what a join makes of batches that have been looked up in a table of its other input. Only the table's rows that match are
 * decoded, and the columns of the batches stay undecoded if they were. However many rows a key has, each batch that goes out is of
 * the usual size.
 */
final class JoinOutput {
    /** A record that is repeated more often than this has its size measured, so that its copies count towards a batch's bytes. */
    private static final int UNMEASURED_COPIES = 8;

    /** A table up to this size is decoded whole. Its columns take a few times as much. */
    private static final long SMALL_TABLE_BYTES = 2 << 20;

    private final HashJoin join;
    private final JoinTable table;
    private final int probeInput;
    private final TaskContext task;
    private final RowCodec codec;
    private final Shape shape;
    private final BitSet matchedKeys = new BitSet();
    private @Nullable Batch wholeTable;

    /** The pairs of the next batch: a row of the probing batch, and a row of the table or {@link JoinTable#NONE}. */
    private final int[] probeRows;

    private final int[] tableRows;
    private int count;
    private long bytes;

    JoinOutput(HashJoin join, JoinTable table, TaskContext task) {
        this.join = join;
        this.table = table;
        this.probeInput = 1 - table.input();
        this.task = task;
        this.codec = join.rows(task, table.input());
        this.shape = join.layout().input(table.input()).shape();
        this.probeRows = new int[task.batchRows()];
        this.tableRows = new int[task.batchRows()];
    }

    /** For a complete table whose rows are likely to match many times each. */
    void decodeIfSmall() {
        if (join.kind().pairs() && table.bytes() <= Math.min(SMALL_TABLE_BYTES, task.memory() / 16)) {
            wholeTable =
                    table.decode(codec, shape, Selection.first(table.size()).rows(), table.size());
        }
    }

    /** @param matches for each row of the batch, the number of its key in the table, or -1 */
    void emit(Batch probe, int[] matches, BatchEmitter emitter) throws IOException {
        if (!join.kind().pairs()) {
            boolean wantsMatches = join.kind() == Join.Kind.SEMI;
            emitter.emit(probe.select(probe.selection().filter(row -> (matches[row] >= 0) == wantsMatches)));
            return;
        }
        boolean keepsUnmatched = join.kind().keepsUnmatched(probeInput);
        boolean marksKeys = join.kind().keepsUnmatched(table.input());
        int[] rows = probe.selection().rows();
        for (int i = 0; i < probe.count(); i++) {
            int row = rows[i];
            int key = matches[row];
            if (key >= 0) {
                if (marksKeys) {
                    matchedKeys.set(key);
                }
                int first = table.first(key);
                if (table.next(first) == JoinTable.NONE) {
                    add(probe, row, first, table.length(first), emitter);
                } else {
                    addChain(probe, row, first, emitter);
                }
            } else if (keepsUnmatched) {
                add(probe, row, JoinTable.NONE, 0, emitter);
            }
        }
        flush(probe, emitter);
    }

    private void addChain(Batch probe, int row, int first, BatchEmitter emitter) throws IOException {
        if (join.lookup()) {
            flush(probe, emitter);
            emitter.reject(probe, row, join.ambiguous(probe, row));
            return;
        }
        long probeBytes = 0;
        for (int match = first, copies = 0; match != JoinTable.NONE; match = table.next(match)) {
            probeBytes = ++copies == UNMEASURED_COPIES ? measure(probe, row) : probeBytes;
            add(probe, row, match, table.length(match) + probeBytes, emitter);
        }
    }

    private long measure(Batch probe, int row) {
        return join.layout().carried(probeInput, task.usedSlots(), join.kind()).stream()
                .mapToLong(slot -> EventBuffer.bytesOf(probe.column(slot).content(row)))
                .sum();
    }

    private void add(Batch probe, int probeRow, int tableRow, long pairBytes, BatchEmitter emitter) throws IOException {
        probeRows[count] = probeRow;
        tableRows[count++] = tableRow;
        bytes += pairBytes;
        if (count == probeRows.length || bytes >= Batch.MOST_BYTES) {
            flush(probe, emitter);
        }
    }

    private void flush(Batch probe, BatchEmitter emitter) throws IOException {
        if (count == 0) {
            return;
        }
        boolean isWhole = count == probe.size()
                && Arrays.equals(probeRows, 0, count, Selection.first(count).rows(), 0, count);
        Batch probed = isWhole ? probe : probe.take(Arrays.copyOf(probeRows, count), count);
        int[] positions = Arrays.copyOf(tableRows, count);
        Batch decoded = wholeTable != null ? wholeTable : decode(positions);
        count = 0;
        bytes = 0;
        JoinLayout layout = join.layout();
        emitter.emit(
                probeInput == 0
                        ? layout.addRight(probed, decoded, positions)
                        : layout.addLeft(probed, decoded, positions));
    }

    /** Decodes the listed rows of the table, and replaces each with its position in the result. Neighbours often share a row. */
    private Batch decode(int[] rows) {
        int[] different = new int[rows.length];
        int position = -1;
        for (int i = 0, previous = JoinTable.NONE; i < rows.length; i++) {
            int row = rows[i];
            if (row != JoinTable.NONE) {
                // This adds one if the rows differ, without a branch that would be hard to predict.
                position += ((row ^ previous) | -(row ^ previous)) >>> 31;
                different[position] = row;
                rows[i] = position;
                previous = row;
            }
        }
        return table.decode(codec, shape, different, position + 1);
    }

    /** Emits the rows that nothing matched, if the join wants them. The table holds the right input. */
    void emitUnmatched(BatchEmitter emitter) throws IOException {
        if (!join.kind().keepsUnmatched(table.input())) {
            return;
        }
        RowCodec.Decoder decoder = codec.decoder(shape, task.batchRows());
        for (int key = matchedKeys.nextClearBit(0);
                key < table.keys().size();
                key = matchedKeys.nextClearBit(key + 1)) {
            for (int row = table.first(key); row != JoinTable.NONE; row = table.next(row)) {
                if (decoder.add(table.row(row))) {
                    emitter.emit(join.layout().rightAlone(decoder.take()));
                }
            }
        }
        emitter.emit(join.layout().rightAlone(decoder.take()));
    }
}
