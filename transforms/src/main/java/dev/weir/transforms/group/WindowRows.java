package dev.weir.transforms.group;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.plugin.TaskContext;
import dev.weir.api.schema.Schema;
import dev.weir.values.batch.Batch;
import dev.weir.values.batch.LongVector;
import dev.weir.values.codec.RowCodec;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records that a window's reducer still needs, by their positions among all that it has accepted. What does not fit in memory
 * waits on the task's disk. Each batch ends in two more columns: the row numbers and the dense ranks.
 */
final class WindowRows implements Closeable {

    private static final Stored GONE = new Stored(0, 0, null, 0, 0);

    private final Schema schema;
    private final TaskContext task;
    private final List<Stored> stored = new ArrayList<>();
    private @Nullable RandomAccessFile file;
    /** How many pages at the start of the list have been let go of. They are removed only now and then, since that moves all the others. */
    private int dropped;

    private int spilledPages;
    private long held;
    private long end;

    /** A batch of consecutive records, the first of which is at position {@code first}. */
    record Page(long first, Batch batch, long[] numbers, long[] ranks) {

        Page(long first, Batch batch) {
            this(first, batch, longs(batch, 2), longs(batch, 1));
        }

        private static long[] longs(Batch batch, int fromEnd) {
            return ((LongVector) batch.column(batch.shape().size() - fromEnd)).values();
        }

        long end() {
            return first + batch.size();
        }

        int row(long position) {
            return (int) (position - first);
        }
    }

    /**
     * A stored page. If it is in memory, {@code bytes} is its size there. If it was spilled, {@code page} is null, and {@code offset} and
     * {@code bytes} locate it in the file.
     */
    private record Stored(long first, int count, @Nullable Page page, long offset, long bytes) {}

    WindowRows(Schema schema, TaskContext task) {
        this.schema = schema;
        this.task = task;
    }

    /** The position after the last record. */
    long end() {
        return end;
    }

    /**
     * @param bytes the approximate memory that the batch takes
     */
    void add(Batch batch, long bytes) throws IOException {
        // Two pages stay in memory whatever their size, since small groups never need more.
        if (stored.size() - dropped < 2 || held + bytes <= task.memory() / 4) {
            stored.add(new Stored(end, batch.size(), new Page(end, batch), 0, bytes));
            held += bytes;
        } else {
            stored.add(spill(batch));
            spilledPages++;
        }
        end += batch.size();
    }

    private Stored spill(Batch batch) throws IOException {
        if (file == null) {
            file = new RandomAccessFile(task.temporaryFile().toFile(), "rw");
            task.metrics().count("spills", 1);
        }
        RowCodec.Encoder encoder = RowCodec.ofAll(schema, task.metadata()).encoder(batch);
        ByteWriter all = new ByteWriter();
        ByteWriter one = new ByteWriter();
        for (int row = 0; row < batch.size(); row++) {
            one.clear();
            encoder.write(row, one);
            all.writeChunk(one.array(), 0, one.size());
        }
        long offset = file.length();
        file.seek(offset);
        file.write(all.array(), 0, all.size());
        return new Stored(end, batch.size(), null, offset, all.size());
    }

    private Page load(Stored spilled) throws IOException {
        byte[] bytes = new byte[(int) spilled.bytes() + Long.BYTES];
        requireNonNull(file).seek(spilled.offset());
        file.readFully(bytes, 0, (int) spilled.bytes());
        task.progress(bytes.length);
        ByteReader in = ByteReader.of(bytes);
        int[] positions = new int[spilled.count()];
        for (int row = 0; row < positions.length; row++) {
            int length = (int) in.readCount();
            positions[row] = in.position();
            in.skip(length);
        }
        return new Page(
                spilled.first(),
                RowCodec.ofAll(schema, task.metadata()).read(schema.shape(), bytes, positions, positions.length));
    }

    /** Lets go of the records before a position. */
    void dropBefore(long position) throws IOException {
        for (;
                dropped < stored.size()
                        && stored.get(dropped).first() + stored.get(dropped).count() <= position;
                dropped++) {
            Stored old = stored.set(dropped, GONE);
            if (old.page() != null) {
                held -= old.bytes();
            } else if (--spilledPages == 0) {
                requireNonNull(file).setLength(0);
            }
        }
        if (dropped > stored.size() / 2) {
            stored.subList(0, dropped).clear();
            dropped = 0;
        }
    }

    private Page pageAt(long position) throws IOException {
        int low = dropped;
        for (int high = stored.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (stored.get(middle).first() <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        Page page = stored.get(low).page();
        return page != null ? page : load(stored.get(low));
    }

    /** Reads records by position. It caches the last page that it used, so a spilled page is not loaded again for each record. */
    final class Cursor {
        private @Nullable Page page;

        Page at(long position) throws IOException {
            if (page == null || position < page.first() || position >= page.end()) {
                page = pageAt(position);
            }
            return page;
        }

        long number(long position) throws IOException {
            Page found = at(position);
            return found.numbers()[found.row(position)];
        }

        long rank(long position) throws IOException {
            Page found = at(position);
            return found.ranks()[found.row(position)];
        }

        @Nullable
        Object value(int slot, long position) throws IOException {
            Page found = at(position);
            return found.batch().column(slot).value(found.row(position));
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
