package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.plugin.TaskContext;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorted runs of records in one file on the task's disk, and the merging of them. */
final class SortedRuns implements Closeable {
    private static final int BLOCK_BYTES = 64 << 10;

    private final @Nullable Comparator<ByteReader> tieBreaker;
    private final TaskContext task;
    private final Path path;
    private final RandomAccessFile file;
    private final Deque<Run> runs = new ArrayDeque<>();
    private long length;
    private int largestBlock = BLOCK_BYTES;

    SortedRuns(@Nullable Comparator<ByteReader> tieBreaker, TaskContext task) throws IOException {
        this.tieBreaker = tieBreaker;
        this.task = task;
        this.path = task.temporaryFile();
        this.file = new RandomAccessFile(path.toFile(), "rw");
        task.metrics().count("spills", 1);
    }

    /** Writes the records, which must already be sorted, to the file as one run. */
    void add(RecordCursor sorted) throws IOException {
        long start = length;
        ByteWriter block = new ByteWriter();
        RecordChunk chunk = new RecordChunk(Integer.MAX_VALUE, BLOCK_BYTES);
        for (boolean more = sorted.next(); more; ) {
            more = ChunkedRecords.fill(sorted, chunk);
            block.clear();
            for (int record = 0; record < chunk.size(); record++) {
                int at = block.extend(Blocks.roomFor(chunk, record));
                block.truncate(Blocks.write(chunk, record, block.array(), at));
            }
            file.seek(length);
            file.writeInt(block.size());
            file.write(block.array(), 0, block.size());
            length = file.getFilePointer();
            largestBlock = Math.max(largestBlock, block.size());
            task.progress(block.size());
        }
        runs.add(new Run(start, length));
    }

    /**
     * Returns a cursor over all the records in order. If one block of every run would not fit in memory, some runs are first merged on
     * disk.
     */
    RecordCursor merge(long memory) throws IOException {
        int most = (int) Math.max(2, memory / largestBlock);
        while (runs.size() > most) {
            add(new Merge(most));
        }
        return new Merge(runs.size());
    }

    @Override
    public void close() throws IOException {
        file.close();
        Files.deleteIfExists(path);
    }

    private final class Run extends RecordCursor {
        private final ByteReader block = new ByteReader();
        private final long end;
        private long position;

        Run(long start, long end) {
            this.position = start;
            this.end = end;
        }

        @Override
        public boolean next() throws IOException {
            if (block.remaining() == 0) {
                if (position == end) {
                    return false;
                }
                file.seek(position);
                int size = file.readInt();
                byte[] bytes = size <= block.array().length ? block.array() : new byte[size];
                file.readFully(bytes, 0, size);
                block.reset(bytes, 0, size);
                position = file.getFilePointer();
                task.progress(size);
            }
            Blocks.read(block, key(), value());
            return true;
        }
    }

    /** Removes the oldest {@code count} runs from the queue, and merges them. */
    private final class Merge extends RecordCursor {
        private final PriorityQueue<Run> heads = new PriorityQueue<>(this::compare);
        private @Nullable Run current;

        Merge(int count) throws IOException {
            for (int i = 0; i < count; i++) {
                advance(runs.remove());
            }
        }

        private int compare(Run a, Run b) {
            int byKey = a.key().compareRest(b.key());
            return byKey != 0 || tieBreaker == null
                    ? byKey
                    : tieBreaker.compare(new ByteReader().reset(a.value()), new ByteReader().reset(b.value()));
        }

        private void advance(@Nullable Run run) throws IOException {
            if (run != null && run.next()) {
                heads.add(run);
            }
        }

        @Override
        public boolean next() throws IOException {
            advance(current);
            current = heads.poll();
            if (current == null) {
                return false;
            }
            key().reset(current.key());
            value().reset(current.value());
            return true;
        }
    }
}
