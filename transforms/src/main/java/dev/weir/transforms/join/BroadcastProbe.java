package dev.weir.transforms.join;

import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.expressions.eval.Node;
import dev.weir.transforms.table.KeyFormat;
import dev.weir.transforms.table.KeyLookup;
import dev.weir.transforms.table.WholeKeyIndex;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.batch.BatchTransformation;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.batch.LazyVector;
import dev.weir.values.batch.RowErrors;
import dev.weir.values.batch.Selection;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the batches of the large input to a table of all the small input's records. */
final class BroadcastProbe implements BatchTransformation {
    private final List<Node> keys;
    private final JoinTable table;
    private final KeyLookup lookup;
    private final @Nullable WholeKeyIndex index;
    private final JoinOutput output;
    private final boolean keysCanFail;
    private @Nullable KeyBounds bounds;

    BroadcastProbe(HashJoin join, int smallInput, Records small, TaskContext task) throws IOException {
        keys = join.keys().get(1 - smallInput);
        keysCanFail = keys.stream().anyMatch(Node::canFail);
        table = new JoinTable(join, smallInput);
        ChunkedRecords.forEachChunk(
                small, RecordChunk.forBatch(TaskContext.DEFAULT_BATCH_ROWS, task.memory()), table::addAll);
        lookup = new KeyLookup(KeyFormat.PLAIN, false, task.memory() / 8);
        index = WholeKeyIndex.of(table.keys(), keys.size(), task.memory() / 8).orElse(null);
        output = new JoinOutput(join, table, task);
        output.decodeIfSmall();
    }

    @Override
    public void transform(Batch input, BatchEmitter emitter) throws IOException {
        if (isRuledOut(input)) {
            output.emit(input, byRow(new int[0], Selection.NONE, input.size()), emitter);
            return;
        }
        RowErrors errors = new RowErrors(input);
        KeyedBatch keyed = KeyedBatch.evaluate(keys, input, errors);
        int[] matches = match(keyed, input.size());
        errors.report(
                input,
                emitter,
                (from, to) -> output.emit(input.select(input.selection().between(from, to)), matches, emitter));
    }

    /** For each row of a batch, the number of its key in the table, or -1. */
    private int[] match(KeyedBatch keyed, int size) {
        WholeKeyIndex.Candidates candidates = index == null
                ? new WholeKeyIndex.Candidates(keyed.rows(), null)
                : index.find(keyed.columns(), keyed.rows());
        Selection rows = candidates.rows();
        int[] known = candidates.numbers();
        return byRow(known != null ? known : lookup.find(table.keys(), keyed.columns(), rows), rows, size);
    }

    /** Whether the statistics of the first key column show that no record of the batch has a match, so that its keys need not be read. */
    private boolean isRuledOut(Batch input) {
        FieldRange range = !keysCanFail
                        && keys.get(0) instanceof Node.Slot key
                        && input.undecoded(key.slot()) instanceof LazyVector column
                ? column.range()
                : FieldRange.UNKNOWN;
        if (range.least() == null) {
            return false;
        }
        bounds = bounds == null ? new KeyBounds(table.keys()) : bounds;
        return bounds.rulesOut(range);
    }

    private static int[] byRow(int[] found, Selection rows, int size) {
        if (rows.count() == size) {
            return found;
        }
        int[] matches = new int[size];
        Arrays.fill(matches, -1);
        for (int i = 0; i < rows.count(); i++) {
            matches[rows.rows()[i]] = found[i];
        }
        return matches;
    }
}
