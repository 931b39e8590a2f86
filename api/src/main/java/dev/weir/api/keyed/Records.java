package dev.weir.api.keyed;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.RecordChunk;
import java.io.IOException;

/** A cursor over shuffled records, bucket by bucket. The key and the value are valid until it moves. */
public interface Records {
    /**
     * Moves to the next bucket that has records, and returns false if there is none. Call it only after reading the current bucket to its
     * end.
     */
    boolean nextBucket() throws IOException;

    /** Moves to the bucket's next record, and returns false if there is none. */
    boolean next() throws IOException;

    /** Which of the stage's inputs sent the record. Only {@link Exchange#HASHED} keeps this. */
    int input();

    ByteReader key();

    ByteReader value();

    /**
     * Adds the record that the cursor is on to a chunk, and those after it from the same input until the chunk is full.
     *
     * @return whether the cursor is on a record of this bucket that it did not take
     */
    default boolean addTo(RecordChunk chunk) throws IOException {
        int first = input();
        boolean more;
        do {
            chunk.add(key(), value());
            more = next();
        } while (more && !chunk.isFull() && input() == first);
        return more;
    }

    /** Clears the chunk, and then adds records to it and returns as {@link #addTo} does. */
    default boolean fill(RecordChunk chunk) throws IOException {
        chunk.clear();
        return addTo(chunk);
    }

    /** Hands on all the records in full chunks, whatever buckets they are from. The chunk is cleared after each call. */
    default void forEachChunk(RecordChunk chunk, ChunkHandler handler) throws IOException {
        while (nextBucket()) {
            for (boolean more = next(); more; ) {
                more = addTo(chunk);
                if (chunk.isFull()) {
                    handler.accept(chunk);
                    chunk.clear();
                }
            }
        }
        if (chunk.size() > 0) {
            handler.accept(chunk);
            chunk.clear();
        }
    }

    /** Takes chunks of records. */
    @FunctionalInterface
    interface ChunkHandler {
        void accept(RecordChunk chunk) throws IOException;
    }
}
