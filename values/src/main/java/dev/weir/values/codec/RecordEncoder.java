package dev.weir.values.codec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Encodes the rows of a batch as shuffle records. It writes a column at a time, so that each loop handles only one kind of value. */
public final class RecordEncoder {
    /** The target size of a chunk, which is small enough to stay in the CPU cache. */
    static final int CHUNK_BYTES = 512 << 10;

    private final RecordChunk chunk = new RecordChunk(Integer.MAX_VALUE, CHUNK_BYTES);
    private int[] room = {};

    /** Receives each encoded chunk. The chunk is overwritten after the call returns. */
    @FunctionalInterface
    public interface Output<E extends Exception> {
        /** @param first the number of the chunk's first record */
        void accept(int first, RecordChunk chunk) throws E;
    }

    /** Encodes {@code count} records and passes them to the output, in one chunk unless they are too large for one. */
    public <E extends Exception> void encode(
            List<ColumnEncoder> key, List<ColumnEncoder> value, int count, Output<E> output) throws E {
        List<ColumnEncoder> columns = new ArrayList<>(key);
        columns.addAll(value);
        int least = 1;
        for (ColumnEncoder column : columns) {
            least += column.leastRoom();
        }
        room = room.length < count ? new int[count] : room;
        for (int first = 0; first < count; first += chunk.size()) {
            int ready = Math.min(count - first, CHUNK_BYTES / least + 1);
            Arrays.fill(room, 0, ready, least);
            for (ColumnEncoder column : columns) {
                ready = column.addRoom(first, ready, room);
            }
            chunk.layOut(room, ready);
            write(key, first);
            chunk.startValues();
            write(value, first);
            output.accept(first, chunk);
        }
    }

    private void write(List<ColumnEncoder> columns, int first) {
        for (ColumnEncoder column : columns) {
            column.write(first, chunk);
        }
    }
}
