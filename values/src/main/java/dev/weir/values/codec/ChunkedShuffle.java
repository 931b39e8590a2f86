package dev.weir.values.codec;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Shuffle;
import java.io.IOException;

/** A shuffle that takes a whole chunk of records in one call. The shuffle in a task is one. */
public interface ChunkedShuffle extends Shuffle {
    /** Sends a copy of each record of a chunk, with the hash at the same index. */
    void send(int[] hashes, RecordChunk records) throws IOException;

    /** Sends a chunk to any shuffle. One that takes no chunks gets the records one by one. */
    static void send(Shuffle shuffle, int[] hashes, RecordChunk records) throws IOException {
        if (shuffle instanceof ChunkedShuffle chunked) {
            chunked.send(hashes, records);
            return;
        }
        ByteWriter key = new ByteWriter();
        ByteWriter value = new ByteWriter();
        for (int i = 0; i < records.size(); i++) {
            key.clear();
            key.write(records.array(), records.keyStarts()[i], records.keyLength(i));
            value.clear();
            value.write(records.array(), records.valueStarts()[i], records.ends()[i] - records.valueStarts()[i]);
            shuffle.send(hashes[i], key, value);
        }
    }
}
