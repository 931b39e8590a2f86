package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.keyed.Records;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts each of a reducer's buckets in the order of its keys. A bucket usually fits in the processor's cache, where sorting
 * takes a fraction of the time of Hadoop's sort and merges. One that does not fit in memory is sorted in runs on disk.
 */
public final class SortedRecords implements ChunkedRecords, Closeable {
    private static final long MAX_BYTES = 64 << 20;

    private final Records unsorted;
    private final TaskContext task;
    private final long memory;
    private final @Nullable Comparator<ByteReader> tieBreaker;
    private final SortBuffer buffer;
    private @Nullable SortedRuns runs;
    private RecordCursor sorted;
    private boolean started;

    /** @param tieBreaker the order of the values of equal keys */
    public SortedRecords(Records unsorted, Optional<Comparator<ByteReader>> tieBreaker, TaskContext task) {
        this.unsorted = unsorted;
        this.task = task;
        this.memory = Math.min(MAX_BYTES, task.memory() / 2);
        this.tieBreaker = tieBreaker.orElse(null);
        this.buffer = new SortBuffer(this.tieBreaker, memory);
        this.sorted = new Buffered();
    }

    @Override
    public boolean nextBucket() throws IOException {
        started = true;
        close();
        if (!unsorted.nextBucket()) {
            return false;
        }
        buffer.records().clear();
        for (boolean more = unsorted.next(); more; more = ChunkedRecords.addTo(unsorted, buffer.records())) {
            if (buffer.records().isFull()) {
                spill();
            }
        }
        sorted = runs == null ? new Buffered() : spill().merge(memory);
        return true;
    }

    private SortedRuns spill() throws IOException {
        SortedRuns stored = runs == null ? new SortedRuns(tieBreaker, task) : runs;
        runs = stored;
        stored.add(new Buffered());
        buffer.records().clear();
        return stored;
    }

    @Override
    public boolean next() throws IOException {
        RecordCursor.requireBucket(started);
        return sorted.next();
    }

    @Override
    public boolean addTo(RecordChunk chunk) throws IOException {
        return ChunkedRecords.addTo(sorted, chunk);
    }

    @Override
    public int input() {
        return 0;
    }

    @Override
    public ByteReader key() {
        return sorted.key();
    }

    @Override
    public ByteReader value() {
        return sorted.value();
    }

    @Override
    public void close() throws IOException {
        if (runs != null) {
            runs.close();
            runs = null;
        }
    }

    private final class Buffered extends RecordCursor implements ChunkedRecords {
        private int place;

        Buffered() {
            buffer.sort();
        }

        @Override
        public boolean next() {
            if (place == buffer.records().size()) {
                return false;
            }
            if (place % SortBuffer.PREFETCHED == 0) {
                buffer.prefetch(place);
            }
            buffer.read(place++, key(), value());
            return true;
        }

        @Override
        public boolean addTo(RecordChunk chunk) {
            RecordChunk held = buffer.records();
            chunk.add(held, buffer.recordAt(place - 1));
            while (place < held.size() && !chunk.isFull()) {
                if (place % SortBuffer.PREFETCHED == 0) {
                    buffer.prefetch(place);
                }
                chunk.add(held, buffer.recordAt(place++));
            }
            return next();
        }
    }
}
