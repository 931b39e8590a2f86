package dev.weir.transforms.table;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.keyed.Shuffle;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.ChunkedShuffle;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RecordChunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * How the key columns of a row become the key that is shuffled.
 *
 * @param hashedColumns how many of the first columns choose the key's bucket, or -1 for all. If it is not -1, the key starts with their
 *     hash, so that a sorted bucket has the keys that share those columns next to each other
 */
public record KeyFormat(int hashedColumns) {
    /** The format in which a key is only its columns, as {@link KeyCodec} writes them, with no hash before them. */
    public static final KeyFormat PLAIN = new KeyFormat(-1);

    private static final int HASH_BYTES = 4;

    /** Writes the keys of the selected rows. */
    public List<ColumnEncoder> columns(Vector[] keys, Selection rows) {
        List<ColumnEncoder> columns = new ArrayList<>();
        for (Vector key : keys) {
            columns.add(KeyCodec.column(key, rows, false));
        }
        if (hashedColumns >= 0) {
            columns.add(hashedColumns, new Hash());
            columns.add(0, new HashRoom());
        }
        return columns;
    }

    /** Writes the bytes that {@link #PLAIN} gives for one row. */
    public static void writePlain(Vector[] keys, int row, ByteWriter out) {
        for (Vector key : keys) {
            KeyCodec.write(key, row, false, out);
        }
    }

    /** Leaves room for the hash at the start of each key. */
    private record HashRoom() implements ColumnEncoder {
        @Override
        public int leastRoom() {
            return HASH_BYTES;
        }

        @Override
        public void write(int first, RecordChunk into) {
            for (int i = 0; i < into.size(); i++) {
                into.ends()[i] += HASH_BYTES;
            }
        }
    }

    /** Fills the space that {@link HashRoom} left with the hash of the columns written after it. */
    private record Hash() implements ColumnEncoder {
        @Override
        public int leastRoom() {
            return 0;
        }

        @Override
        public void write(int first, RecordChunk into) {
            byte[] bytes = into.array();
            int[] ends = into.ends();
            for (int i = 0; i < into.size(); i++) {
                int start = into.keyStarts()[i];
                int hash = KeyTable.shuffleHash(bytes, start + HASH_BYTES, ends[i] - start - HASH_BYTES);
                for (int part = 0; part < HASH_BYTES; part++) {
                    bytes[start + part] = (byte) (hash >>> (Byte.SIZE * (HASH_BYTES - 1 - part)));
                }
            }
        }
    }

    /** Sends records whose keys have this format. */
    public void send(RecordChunk records, Shuffle shuffle) throws IOException {
        int[] hashes =
                hashedColumns < 0 ? KeyTable.shuffleHashes(records, records.valueStarts()) : new int[records.size()];
        for (int i = 0; hashedColumns >= 0 && i < hashes.length; i++) {
            hashes[i] = Integer.reverseBytes((int) Bytes.word(records.array(), records.keyStarts()[i]));
        }
        ChunkedShuffle.send(shuffle, hashes, records);
    }
}
