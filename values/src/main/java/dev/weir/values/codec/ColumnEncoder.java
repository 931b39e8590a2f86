package dev.weir.values.codec;

/**
 * Writes one part, such as one field, of each record in a batch. The records are numbered by their positions in the batch's selection.
 * {@link KeyCodec#column} and {@link ValueCodec#column} return the usual implementations.
 */
public interface ColumnEncoder {
    /** Returns the number of bytes to reserve in every record, including any bytes after the value that writing may overwrite. */
    int leastRoom();

    /**
     * Adds to {@code room} the bytes needed beyond {@link #leastRoom} for {@code count} records. Index 0 stands for record {@code first}.
     *
     * @return how many of those records the encoder is ready to write, which is at least one
     */
    default int addRoom(int first, int count, int[] room) {
        return count;
    }

    /**
     * Appends this part to each record of the chunk, and advances the record's {@linkplain RecordChunk#ends end}.
     *
     * @param first the number of the chunk's first record
     */
    void write(int first, RecordChunk into);
}
