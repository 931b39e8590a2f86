package dev.weir.api.keyed;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.RecordChunk;
import java.io.IOException;

/** Takes a keyed stage's records to its reducers. */
@FunctionalInterface
public interface Shuffle {
    /**
     * Sends a copy of the key and the value.
     *
     * @param hash records with the same hash meet in one bucket; {@link Exchange#TOTAL_ORDER} ignores it
     */
    void send(int hash, ByteWriter key, ByteWriter value) throws IOException;

    /** Sends a copy of each record of a chunk, with the hash at the same index. */
    default void send(int[] hashes, RecordChunk records) throws IOException {
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        for (int i = 0; i < records.size(); i++) {
            key.clear();
            key.write(records.array(), records.keyStarts()[i], records.keyLength(i));
            value.clear();
            value.write(records.array(), records.valueStarts()[i], records.ends()[i] - records.valueStarts()[i]);
            send(hashes[i], key, value);
        }
    }
}
