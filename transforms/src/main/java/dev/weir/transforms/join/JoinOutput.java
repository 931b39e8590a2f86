package dev.weir.transforms.join;

import static java.util.Objects.requireNonNull;

import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.EventBuffer;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Emits a join's output for probe batches, whose keys have been looked up in a table of the other input. Unless the table is small, only
 * its matching rows are decoded, and undecoded columns of the probe batches stay so. However many rows a key has, the output batches do not
 * exceed the usual size.
 */
final class JoinOutput {
    /** A record that is repeated more often than this has its size measured, so that its copies count towards a batch's bytes. */
    private static final int UNMEASURED_COPIES = 8;

    /** A table of up to this many bytes is decoded whole. The decoded columns take a few times as much memory. */
    private static final long SMALL_TABLE_BYTES = 2 << 20;

    private static final BitSet NO_ROWS = new BitSet();

    private final HashJoin join;
    private final JoinTable table;
    private final int probeInput;
    private final TaskContext task;
    private final RowCodec codec;
    private final Shape shape;
    private final BitSet matchedKeys = new BitSet();
    private @Nullable Batch wholeTable;

    /**
     * For a join with a condition: the table's rows that are in a pair which passed or was rejected, and so must not be emitted as
     * unmatched. {@code tested} tracks the probe batch's rows while its pairs are being tested, and is null otherwise.
     */
    private final BitSet settledRows = new BitSet();

    private @Nullable MatchedRows tested;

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

    /** Decodes the whole table once if it is small. Call it when the table is complete and its rows are likely to match many times. */
    void decodeIfSmall() {
        if (join.formsPairs() && table.bytes() <= Math.min(SMALL_TABLE_BYTES, task.memory() / 16)) {
            wholeTable =
                    table.decode(codec, shape, Selection.first(table.size()).rows(), table.size());
        }
    }

    /** @param matches for each row of the batch, the number of its key in the table, or -1 */
    void emit(Batch probe, int[] matches, BatchEmitter emitter) throws IOException {
        if (join.condition() != null) {
            emitSingles(probe, emitPairs(probe, matches, emitter), emitter);
            return;
        } else if (!join.kind().pairs()) {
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
                    addChain(probe, row, first, NO_ROWS, emitter);
                }
            } else if (keepsUnmatched) {
                add(probe, row, JoinTable.NONE, 0, emitter);
            }
        }
        flush(probe, emitter);
    }

    /** For a join with a condition: tests each pair with equal keys, and emits those that pass if the join gives pairs. */
    MatchedRows emitPairs(Batch probe, int[] matches, BatchEmitter emitter) throws IOException {
        MatchedRows found = new MatchedRows();
        tested = found;
        boolean stopsAtFirst =
                !join.kind().pairs() && !requireNonNull(join.condition()).node().canFail();
        for (int i = 0; i < probe.count(); i++) {
            int row = probe.selection().rows()[i];
            if (matches[row] >= 0) {
                addChain(probe, row, table.first(matches[row]), stopsAtFirst ? found.passed() : NO_ROWS, emitter);
            }
        }
        flush(probe, emitter);
        tested = null;
        return found;
    }

    /** For a join with a condition: emits the probe rows that are output without a partner, as in a semi, anti or outer join. */
    void emitSingles(Batch probe, MatchedRows matches, BatchEmitter emitter) throws IOException {
        if (join.kind() == Join.Kind.SEMI) {
            emitter.emit(probe.select(probe.selection().filter(matches.passed()::get)));
        } else if (join.kind().keepsUnmatched(probeInput)) {
            Selection unmatched =
                    probe.selection().filter(row -> !matches.settled().get(row));
            if (join.kind() == Join.Kind.ANTI) {
                emitter.emit(probe.select(unmatched));
                return;
            }
            for (int i = 0; i < unmatched.count(); i++) {
                add(probe, unmatched.rows()[i], JoinTable.NONE, 0, emitter);
            }
            flush(probe, emitter);
        }
    }

    /**
     * Pairs a probe row with each table row that has its key. A lookup rejects the probe row as ambiguous instead.
     *
     * @param done the probe rows that need no more pairs. The set may grow during the call
     */
    private void addChain(Batch probe, int row, int first, BitSet done, BatchEmitter emitter) throws IOException {
        if (join.lookup()) {
            flush(probe, emitter);
            emitter.reject(probe, row, join.ambiguous(probe, row));
            return;
        }
        long probeBytes = 0;
        for (int match = first, copies = 0; match != JoinTable.NONE && !done.get(row); match = table.next(match)) {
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
        long flushed = bytes;
        count = 0;
        bytes = 0;
        JoinLayout layout = join.pairLayout();
        Batch pairs = probeInput == 0
                ? layout.addRight(probed, decoded, positions)
                : layout.addLeft(probed, decoded, positions);
        if (tested == null) {
            emitter.emit(pairs);
        } else {
            // If no pair passes, nothing is emitted for a long time, so report progress to keep the task from timing
            // out.
            task.progress(flushed);
            test(pairs, tested, emitter);
        }
    }

    private void test(Batch pairs, MatchedRows matches, BatchEmitter emitter) throws IOException {
        RowErrors errors = new RowErrors(pairs);
        Selection passed = requireNonNull(join.condition()).node().select(pairs, errors);
        for (int i = 0; i < passed.count(); i++) {
            matches.passed().set(probeRows[passed.rows()[i]]);
            settle(passed.rows()[i], matches);
        }
        for (int pair = 0; !errors.isEmpty() && pair < pairs.size(); pair++) {
            if (errors.has(pair)) {
                settle(pair, matches);
            }
        }
        if (join.kind().pairs()) {
            errors.emit(pairs, pairs.select(passed), emitter);
        } else {
            errors.report(pairs, emitter, (from, to) -> {});
        }
    }

    private void settle(int pair, MatchedRows matches) {
        matches.settled().set(probeRows[pair]);
        settledRows.set(tableRows[pair]);
    }

    /**
     * Decodes the listed rows of the table, and replaces each entry of {@code rows} with its position in the result. A row that is listed
     * several times in succession is decoded once.
     */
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
                if (!settledRows.get(row) && decoder.add(table.row(row))) {
                    emitter.emit(join.layout().rightAlone(decoder.take()));
                }
            }
        }
        emitter.emit(join.layout().rightAlone(decoder.take()));
    }
}
