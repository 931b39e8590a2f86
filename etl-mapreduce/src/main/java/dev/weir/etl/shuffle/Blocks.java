package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.Bytes;
import dev.weir.values.codec.RecordChunk;

/** The format of a block of records. Each record consists of the length of its key, the length of its value, the key and the value. */
final class Blocks {
    private Blocks() {}

    /** The room that {@link #write} needs for a record. */
    static int roomFor(RecordChunk records, int record) {
        return records.ends()[record] - records.keyStarts()[record] + 2 * Bytes.COUNT_ROOM;
    }

    /** Writes one record of a chunk into a block, and gives the position after it. */
    static int write(RecordChunk records, int record, byte[] block, int at) {
        int from = records.keyStarts()[record];
        int keyLength = records.valueStarts()[record] - from;
        int length = records.ends()[record] - from;
        int start = at + 2;
        block[at] = (byte) keyLength;
        block[at + 1] = (byte) (length - keyLength);
        if (length > Byte.MAX_VALUE) {
            start = Bytes.putCount(block, Bytes.putCount(block, at, keyLength), length - keyLength);
        }
        System.arraycopy(records.array(), from, block, start, length);
        return start + length;
    }

    /** Points two readers at a block's next record, and moves past it. */
    static void read(ByteReader block, ByteReader key, ByteReader value) {
        int keyLength = (int) block.readCount();
        int valueLength = (int) block.readCount();
        int start = block.position();
        key.reset(block.array(), start, start + keyLength);
        value.reset(block.array(), start + keyLength, start + keyLength + valueLength);
        block.skip(keyLength + valueLength);
    }

    /** Adds a block's next record to a chunk, and those after it until the chunk is full. It moves the reader past them. */
    static void read(ByteReader block, RecordChunk into) {
        byte[] source = block.array();
        int first = block.position();
        int end = first + block.remaining();
        int shift = into.byteCount() - first;
        int at = first;
        do {
            int keyLength = source[at];
            int valueLength = source[at + 1];
            at += 2;
            if ((keyLength | valueLength) < 0) {
                block.reset(source, at - 2, end);
                keyLength = (int) block.readCount();
                valueLength = (int) block.readCount();
                at = block.position();
            }
            into.addAt(at + shift, keyLength, valueLength);
            at += keyLength + valueLength;
        } while (at < end && !into.isFullAt(at + shift));
        into.addBytes(source, first, at - first);
        block.reset(source, at, end);
    }
}
