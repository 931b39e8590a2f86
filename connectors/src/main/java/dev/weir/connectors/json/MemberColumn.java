package dev.weir.connectors.json;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.values.batch.LazyVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import dev.weir.values.convert.JsonSlices;
import dev.weir.values.convert.JsonWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One top-level member of a batch of JSON objects. It lists only the rows that have the member, so a rare member costs little, and it holds
 * each value as a byte range of validated JSON until a stage reads the column. A JSON sink copies those bytes.
 */
final class MemberColumn extends LazyVector {
    /** A sentinel in {@link #bounds} for a value that is already decoded, and is held in {@link #built}. */
    private static final long BUILT = -1;

    private final byte[] bytes;
    private int[] rows;
    private long[] bounds;
    private @Nullable Object @Nullable [] built;
    private int count;
    private int size;

    /** @param bytes a {@link dev.weir.connectors.bytes.ByteWindow}'s array, or another array with the same padding after the last value */
    MemberColumn(byte[] bytes, int capacity) {
        this.bytes = bytes;
        this.rows = new int[capacity];
        this.bounds = new long[capacity];
    }

    /** Adds the value of a row that comes after all those so far. */
    void add(int row, long stretch) {
        if (count == rows.length) {
            grow();
        }
        rows[count] = row;
        bounds[count++] = stretch;
    }

    private void grow() {
        rows = Arrays.copyOf(rows, 2 * count);
        bounds = Arrays.copyOf(bounds, 2 * count);
        built = built == null ? null : Arrays.copyOf(built, 2 * count);
    }

    void addBuilt(int row, @Nullable Object value) {
        add(row, BUILT);
        built = built == null ? new Object[rows.length] : built;
        built[count - 1] = value;
    }

    /** Takes back the value that was added last. */
    void removeLast() {
        count--;
    }

    /** Ends the column. Nothing is added afterwards. */
    void end(int batchSize) {
        size = batchSize;
    }

    /** How many rows have the member. */
    int count() {
        return count;
    }

    boolean isInEveryRow() {
        return count == size;
    }

    /** Returns the row that the value with this index belongs to. */
    int row(int index) {
        return rows[index];
    }

    @Override
    protected Vector decode() {
        VectorBuilder values = new VectorBuilder(size);
        int index = 0;
        for (int row = 0; row < size; row++) {
            if (index == count || rows[index] != row) {
                values.setAbsent(row);
            } else {
                set(values, row, index++);
            }
        }
        return values.build();
    }

    private void set(VectorBuilder values, int row, int index) {
        int start = ByteRange.start(bounds[index]);
        int end = ByteRange.end(bounds[index]);
        if (bounds[index] == BUILT || !JsonScalars.set(values, row, bytes, start, end)) {
            values.set(row, contentAt(index));
        }
    }

    @Override
    public @Nullable Object content(int row) {
        int index = index(row);
        return index < 0 ? RawJson.ABSENT : contentAt(index);
    }

    /** Returns the index of the row's value, or a negative number if the row lacks the member. */
    private int index(int row) {
        return isInEveryRow() ? row : Arrays.binarySearch(rows, 0, count, row);
    }

    @Override
    public LazyVector member(String name, Text spelled, Selection wanted) {
        MemberColumn inner = new MemberColumn(bytes, Math.max(1, wanted.count()));
        for (int i = 0; i < wanted.count(); i++) {
            int row = wanted.rows()[i];
            int index = index(row);
            long found = index < 0
                    ? JsonSlices.MISSING
                    : bounds[index] == BUILT
                            ? JsonSlices.UNKNOWN
                            : JsonSlices.findMember(bytes, ByteRange.start(bounds[index]), spelled);
            if (found >= 0) {
                inner.add(row, found);
            } else {
                Object content = found == JsonSlices.MISSING ? null : RawJson.member(contentAt(index), name, spelled);
                inner.addBuilt(row, RawJson.isAbsent(content) ? null : content);
            }
        }
        inner.end(size);
        return inner;
    }

    private @Nullable Object contentAt(int index) {
        if (bounds[index] == BUILT) {
            return requireNonNull(built)[index];
        }
        int start = ByteRange.start(bounds[index]);
        int end = ByteRange.end(bounds[index]);
        return bytes[start] == '{' || bytes[start] == '['
                ? new RawJson(new Text(bytes, start, end - start))
                : JsonSlices.value(bytes, start, end);
    }

    /** Writes one of the values as {@link JsonWriter} would. */
    void write(int index, ByteWriter out) {
        int start = ByteRange.start(bounds[index]);
        int end = ByteRange.end(bounds[index]);
        if (bounds[index] != BUILT && JsonScalars.isWrittenAsItIs(bytes, start, end)) {
            out.write(bytes, start, end - start);
        } else {
            JsonWriter.write(contentAt(index), out);
        }
    }
}
