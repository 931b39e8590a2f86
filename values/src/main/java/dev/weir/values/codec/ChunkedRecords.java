package dev.weir.values.codec;

import dev.weir.api.keyed.Records;
import java.io.IOException;

/** Shuffled records that can be copied into a chunk faster than one by one. The static methods read chunks from any {@link Records}. */
public interface ChunkedRecords extends Records {
    /**
     * Adds the record that the cursor is on to a chunk, and those after it from the same input until the chunk is full.
     *
     * @return whether the cursor is on a record of this bucket that it did not take
     */
    boolean addTo(RecordChunk chunk) throws IOException;

    /** Does what {@link #addTo(RecordChunk)} describes, for any cursor. */
    static boolean addTo(Records records, RecordChunk chunk) throws IOException {
        if (records instanceof ChunkedRecords chunked) {
            return chunked.addTo(chunk);
        }
        int first = records.input();
        boolean more;
        do {
            chunk.add(records.key(), records.value());
            more = records.next();
        } while (more && !chunk.isFull() && records.input() == first);
        return more;
    }

    /** Clears the chunk, and then adds records to it and returns as {@link #addTo(Records, RecordChunk)} does. */
    static boolean fill(Records records, RecordChunk chunk) throws IOException {
        chunk.clear();
        return addTo(records, chunk);
    }

    /** Hands on all the records in full chunks, whatever buckets they are from. The chunk is cleared after each call. */
    static void forEachChunk(Records records, RecordChunk chunk, Handler handler) throws IOException {
        while (records.nextBucket()) {
            for (boolean more = records.next(); more; ) {
                more = addTo(records, chunk);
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
    interface Handler {
        void accept(RecordChunk chunk) throws IOException;
    }
}
