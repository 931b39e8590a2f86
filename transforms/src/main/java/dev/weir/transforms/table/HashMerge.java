package dev.weir.transforms.table;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Shape;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.Origins;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.ValueCodec;
import java.io.IOException;
import java.util.List;

/** Merges what {@link Combiner}s sent through a hashed exchange. A bucket that does not fit in memory is split on disk. */
public final class HashMerge {
    private final List<Fold> folds;
    private final TaskContext task;
    private final GroupResults out;
    private final Shape shape;
    private final AccumulatorInput feeder = new AccumulatorInput();
    private final RecordChunk chunk;
    private final int[] groups = new int[TaskContext.DEFAULT_BATCH_ROWS];

    public HashMerge(List<Fold> folds, TaskContext task, GroupResults out) {
        this.folds = folds;
        this.task = task;
        this.out = out;
        this.chunk = RecordChunk.forBatch(TaskContext.DEFAULT_BATCH_ROWS, task.memory());
        this.shape = GroupResults.shapeOf(folds.size());
    }

    public void run(Records records) throws IOException {
        while (records.nextBucket()) {
            merge(records, 0);
        }
    }

    private void merge(Records bucket, int depth) throws IOException {
        GroupTable table = new GroupTable(folds);
        for (boolean more = bucket.next(); more; ) {
            more = ChunkedRecords.fill(bucket, chunk);
            mergeChunk(table);
            if (more && depth < SpillPartitions.MAX_DEPTH && table.isOver(task.memory())) {
                try (SpillPartitions partitions = new SpillPartitions(task, depth)) {
                    table.drain(
                            KeyFormat.PLAIN,
                            (hash, key, partial) -> partitions.add(0, ByteReader.of(key), ByteReader.of(partial)));
                    // The full table must not stay in memory while the parts are merged.
                    table = new GroupTable(folds);
                    mergeInParts(partitions, bucket, depth);
                }
                break;
            }
        }
        int step = table.groupsInBatch(task.batchRows());
        for (int first = 0; first < table.size(); first += step) {
            int count = Math.min(step, table.size() - first);
            out.accept(new Batch(shape, count, table.results(first, count), Origins.of(task.metadata())));
        }
    }

    /**
     * Merges the current chunk into the table. Decoded texts share the chunk's reused buffer, which is safe because accumulators copy what
     * they keep.
     */
    private void mergeChunk(GroupTable table) {
        int count = chunk.size();
        table.keys().lookUpAll(chunk, true, groups, 0);
        Selection all = Selection.first(count);
        int[] positions = chunk.valuePositions();
        for (int fold = 0; fold < folds.size(); fold++) {
            Vector results = ValueCodec.read(chunk.array(), positions, count);
            feeder.feed(table.accumulator(fold), new FoldInput(results, all), groups, all, true);
        }
    }

    private void mergeInParts(SpillPartitions partitions, Records rest, int depth) throws IOException {
        do {
            partitions.add(0, rest.key(), rest.value());
        } while (rest.next());
        for (SpillFile file : partitions.files()) {
            merge(file.read(), depth + 1);
        }
    }
}
