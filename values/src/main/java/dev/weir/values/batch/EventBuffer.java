package dev.weir.values.batch;

import dev.weir.api.event.Event;
import dev.weir.api.event.EventMetadata;
import dev.weir.api.schema.Shape;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Values;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects events of one shape into batches. It copies their slots, so an event may be changed once it has been added. */
public final class EventBuffer {
    private static final int FIRST_CAPACITY = 16;

    private final Shape shape;
    private final int mostRows;
    private @Nullable Object[] @Nullable [] columns = new Object[0][];
    private long[] offsets = {};
    private EventMetadata[] metadata = {};
    private String file = "";
    private int count;
    private long bytes;

    public EventBuffer(Shape shape, int mostRows) {
        this.shape = shape;
        this.mostRows = mostRows;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public boolean isFull() {
        return count >= mostRows || bytes >= Batch.MOST_BYTES;
    }

    /** Returns whether an event from this file may be added to the buffered events. All the rows of a batch must come from one file. */
    public boolean accepts(String from) {
        return count == 0 || file.equals(from);
    }

    /** @param from the file that the event was read from, or empty */
    public void add(Event event, String from, long offset) {
        if (count == 0) {
            // The new batch is likely to have as many rows as the previous one.
            int capacity = Math.min(mostRows, Math.max(FIRST_CAPACITY, offsets.length));
            columns = new Object[shape.size()][];
            offsets = new long[capacity];
            metadata = new EventMetadata[capacity];
            file = from;
        } else if (count == offsets.length) {
            grow();
        }
        for (int slot = 0; slot < columns.length; slot++) {
            Object content = event.slot(slot);
            if (content != null) {
                Values.requireNestedContent(content);
                @Nullable Object[] column = columns[slot];
                if (column == null) {
                    column = new Object[offsets.length];
                    columns[slot] = column;
                }
                column[count] = content;
                bytes += bytesOf(content);
            }
        }
        offsets[count] = offset;
        metadata[count++] = event.getMetadata();
    }

    private void grow() {
        offsets = Arrays.copyOf(offsets, count * 2);
        metadata = Arrays.copyOf(metadata, count * 2);
        for (int slot = 0; slot < columns.length; slot++) {
            @Nullable Object[] column = columns[slot];
            columns[slot] = column == null ? null : Arrays.copyOf(column, count * 2);
        }
    }

    /** Estimates how many bytes of memory a slot's content takes. */
    public static long bytesOf(@Nullable Object content) {
        if (content instanceof Text text) {
            return 24L + text.length();
        } else if (content == null || content instanceof Number) {
            return 16;
        } else if (content instanceof RawJson raw) {
            return 8L + raw.json().length();
        } else if (content instanceof byte[] array) {
            return 16L + array.length;
        } else if (content instanceof Map<?, ?> members) {
            return bytesOfAll(members.values());
        }
        return content instanceof List<?> elements ? bytesOfAll(elements) : 24;
    }

    private static long bytesOfAll(Collection<?> members) {
        long sum = 32;
        for (Object member : members) {
            sum += bytesOf(member);
        }
        return sum;
    }

    /** Returns the buffered events as a batch and empties the buffer. The buffer must hold at least one event. */
    @SuppressWarnings("ReferenceEquality") // Nearly every event shares the one instance of its metadata.
    public Batch take() {
        @Nullable Vector[] vectors = new Vector[columns.length];
        for (int slot = 0; slot < vectors.length; slot++) {
            @Nullable Object[] column = columns[slot];
            vectors[slot] = column == null ? null : new Boxed(column, count);
        }
        boolean isUniform = true;
        for (int row = 1; row < count; row++) {
            isUniform &= metadata[row] == metadata[0];
        }
        Batch batch = new Batch(
                shape, count, vectors, new Origins(file, 0, offsets, metadata[0], isUniform ? null : metadata));
        columns = new Object[0][];
        count = 0;
        bytes = 0;
        return batch;
    }

    /** A column that keeps its values boxed while stages read it event by event, and unboxes them when a stage reads the whole column. */
    private static final class Boxed extends LazyVector {
        private final @Nullable Object[] contents;
        private final int count;

        Boxed(@Nullable Object[] contents, int count) {
            this.contents = contents;
            this.count = count;
        }

        @Override
        protected Vector decode() {
            VectorBuilder unboxed = new VectorBuilder(count);
            for (int row = 0; row < count; row++) {
                unboxed.set(row, contents[row]);
            }
            return unboxed.build();
        }

        @Override
        public @Nullable Object content(int row) {
            return contents[row];
        }
    }
}
