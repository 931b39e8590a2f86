package dev.weir.api.keyed;

import dev.weir.api.codec.ByteWriter;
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
}
