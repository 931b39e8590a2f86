package dev.weir.values.codec;

import dev.weir.api.codec.RecordChunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes shuffled records of a batch's rows. It writes a column at a time, so that each loop handles only one kind of value. */
public final class RecordEncoder {
    /** So much room fits the processor's cache. */
    static final int CHUNK_BYTES = 512 << 10;

    private final RecordChunk chunk = new RecordChunk(Integer.MAX_VALUE, CHUNK_BYTES);
    private int[] room = {};

    /** Takes each chunk in turn. The next one replaces it. */
    @FunctionalInterface
    public interface Output<E extends Exception> {
        /** @param first the number of the chunk's first record */
        void accept(int first, RecordChunk chunk) throws E;
    }

    /** Writes so many records, in one chunk unless they are large. */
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
