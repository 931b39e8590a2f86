package dev.weir.values.codec;

import dev.weir.api.codec.RecordChunk;

/**
 * Writes one part of each of a batch's records, such as one field. The records are numbered by their positions in the batch's
 * selection. {@link KeyCodec#column} and {@link ValueCodec#column} give the usual ones.
 */
public interface ColumnEncoder {
    /** The room that it needs in every record. That includes what it may change after the bytes that count. */
    int leastRoom();

    /**
     * Adds the rest of the room that it needs in some records. The first of them is at index 0.
     *
     * @return how many of them it is ready to write, which is at least one
     */
    default int addRoom(int first, int count, int[] room) {
        return count;
    }

    /** Writes at the {@linkplain RecordChunk#ends end} of each record of a chunk, and moves that end on. */
    void write(int first, RecordChunk into);
}
