package dev.weir.values.codec;

import dev.weir.api.codec.ByteWriter;

/**
 * A column encoder for values whose size is not known until they have been written. It writes them to a buffer with a codec's general
 * method, and then copies them into the chunk.
 */
public final class RowByRowColumn implements ColumnEncoder {
    private final Writer writer;
    private final ByteWriter written = new ByteWriter();
    private int[] starts = {};

    /** The buffer holds the records numbered from {@code from}, inclusive, to {@code to}, exclusive. */
    private int from;

    private int to;

    /** Writes the column's part of one record. */
    @FunctionalInterface
    public interface Writer {
        void write(int record, ByteWriter out);
    }

    public RowByRowColumn(Writer writer) {
        this.writer = writer;
    }

    @Override
    public int leastRoom() {
        return 0;
    }

    @Override
    public int addRoom(int first, int count, int[] room) {
        if (first >= to) {
            starts = starts.length <= count ? new int[count + 1] : starts;
            written.clear();
            from = first;
            for (to = first; to < first + count && written.size() < RecordEncoder.CHUNK_BYTES; to++) {
                writer.write(to, written);
                starts[to - from + 1] = written.size();
            }
        }
        int ready = Math.min(count, to - first);
        for (int i = 0, own = first - from; i < ready; i++, own++) {
            room[i] += starts[own + 1] - starts[own];
        }
        return ready;
    }

    @Override
    public void write(int first, RecordChunk into) {
        int[] ends = into.ends();
        for (int i = 0, own = first - from; i < into.size(); i++, own++) {
            int length = starts[own + 1] - starts[own];
            System.arraycopy(written.array(), starts[own], into.array(), ends[i], length);
            ends[i] += length;
        }
    }
}
