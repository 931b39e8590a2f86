package dev.weir.transforms.join;

import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.transforms.table.SpillFile;
import dev.weir.transforms.table.SpillPartitions;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.BatchEmitter;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.BitSet;

/**
 * Joins one bucket of a shuffle. The right records come first and are loaded into a table, and the left records are then matched against
 * it. A right side that does not fit in memory is partitioned on disk by key. If that cannot help, it is loaded one part at a time, with a
 * pass over the left records for each part.
 */
final class BucketJoin {
    private static final int LEFT = 0;
    private static final int RIGHT = 1;

    private final HashJoin join;
    private final TaskContext task;
    private final BatchEmitter emitter;
    private final RecordChunk chunk;

    private final RowCodec lefts;

    /**
     * For each left record of the chunk that waits to be joined, the position at which its value starts. {@code matches} has the number of
     * its key in the table, or -1.
     */
    private final int[] positions;

    private final int[] matches;
    private int waiting;

    private JoinTable table;
    private JoinOutput output;

    BucketJoin(HashJoin join, TaskContext task, BatchEmitter emitter) {
        this.join = join;
        this.task = task;
        this.emitter = emitter;
        this.chunk = RecordChunk.forBatch(task.batchRows(), task.memory());
        this.lefts = join.rows(task, LEFT);
        this.positions = new int[task.batchRows()];
        this.matches = new int[task.batchRows()];
        this.table = new JoinTable(join, RIGHT);
        this.output = new JoinOutput(join, table, task);
    }

    /** @param depth how many times these records have been split */
    void run(Records bucket, int depth) throws IOException {
        // A lookup must see all of a key's rows at once. The table keeps at most two rows for a key, so only many keys
        // can fill it.
        int atLeast = !join.lookup() ? 1 : depth < SpillPartitions.MAX_DEPTH ? 2 : Integer.MAX_VALUE;
        boolean more = load(bucket, bucket.next(), atLeast);
        if (!more || bucket.input() == LEFT) {
            while (more) {
                more = ChunkedRecords.fill(bucket, chunk);
                addLefts(table.findAll(chunk));
            }
            output.emitUnmatched(emitter);
        } else if (depth < SpillPartitions.MAX_DEPTH && table.keys().size() > 1) {
            split(bucket, depth);
        } else {
            joinInRounds(bucket);
        }
    }

    /**
     * Loads right records into a new table, starting at the current record. Returns whether the cursor is on a record that was not loaded.
     */
    private boolean load(Records records, boolean onRecord, int leastKeys) throws IOException {
        table = new JoinTable(join, RIGHT);
        output = new JoinOutput(join, table, task);
        boolean more = onRecord;
        while (more
                && records.input() == RIGHT
                && (table.keys().size() < leastKeys || table.bytes() <= task.memory())) {
            more = ChunkedRecords.fill(records, chunk);
            table.addAll(chunk);
        }
        return more;
    }

    private void addLefts(int[] found) throws IOException {
        for (int record = 0; record < chunk.size(); record++) {
            addLeft(record, found[record]);
        }
        flushLefts();
    }

    /** Queues a left record to be joined. A record that cannot appear in the output is skipped, so that it is never decoded. */
    private void addLeft(int record, int match) {
        if (match >= 0
                ? join.kind() != Join.Kind.ANTI || join.condition() != null
                : join.kind().keepsUnmatched(LEFT)) {
            positions[waiting] = chunk.valueStarts()[record];
            matches[waiting++] = match;
        }
    }

    private void flushLefts() throws IOException {
        if (waiting > 0) {
            Batch batch = lefts.read(join.layout().left().shape(), chunk, positions, waiting);
            waiting = 0;
            output.emit(batch, matches, emitter);
        }
    }

    private void split(Records rest, int depth) throws IOException {
        try (SpillPartitions partitions = new SpillPartitions(task, depth)) {
            table.spill(partitions::add);
            do {
                partitions.add(rest.input(), rest.key(), rest.value());
            } while (rest.next());
            for (SpillFile file : partitions.files()) {
                run(file.read(), depth + 1);
            }
        }
    }

    private void joinInRounds(Records rest) throws IOException {
        task.metrics().count("spills", 1);
        try (SpillFile leftFile = new SpillFile(task);
                SpillFile rightFile = new SpillFile(task)) {
            table.spill(rightFile::add);
            do {
                (rest.input() == LEFT ? leftFile : rightFile).add(rest.input(), rest.key(), rest.value());
            } while (rest.next());
            MatchedRows matched = new MatchedRows();
            Records right = rightFile.read();
            for (boolean more = right.next(); more; ) {
                more = load(right, true, 1);
                if (join.condition() == null) {
                    round(leftFile.read(), matched.passed(), !more);
                } else {
                    roundWithCondition(leftFile.read(), matched, !more);
                }
            }
        }
    }

    /**
     * Makes one pass over the left records against the loaded part of the right side. Every pass emits its pairs. Output that depends on
     * whether a left record has any match at all is emitted in the last pass.
     */
    private void round(Records left, BitSet matched, boolean last) throws IOException {
        int position = 0;
        for (boolean more = left.next(); more; ) {
            more = ChunkedRecords.fill(left, chunk);
            int[] found = table.findAll(chunk);
            for (int record = 0; record < chunk.size(); record++, position = Math.incrementExact(position)) {
                if (found[record] >= 0) {
                    matched.set(position);
                }
                if (join.kind().pairs() && found[record] >= 0) {
                    addLeft(record, found[record]);
                } else if (last && !matched.get(position)) {
                    addLeft(record, -1);
                } else if (last && !join.kind().pairs()) {
                    // A semi or an anti join does not look at which key matched.
                    addLeft(record, 0);
                }
            }
            flushLefts();
        }
        output.emitUnmatched(emitter);
    }

    private void roundWithCondition(Records left, MatchedRows matched, boolean last) throws IOException {
        int position = 0;
        for (boolean more = left.next(); more; position = Math.addExact(position, chunk.size())) {
            more = ChunkedRecords.fill(left, chunk);
            int[] found = table.findAll(chunk);
            Batch batch = lefts.read(join.layout().left().shape(), chunk, chunk.valuePositions(), chunk.size());
            matched.add(output.emitPairs(batch, found, emitter), position);
            if (last) {
                output.emitSingles(batch, matched.between(position, position + chunk.size()), emitter);
            }
        }
        output.emitUnmatched(emitter);
    }
}
