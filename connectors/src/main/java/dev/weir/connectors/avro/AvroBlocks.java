package dev.weir.connectors.avro;

import dev.weir.api.codec.ByteWriter;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;

/** Reads an Avro file's blocks. The Avro library alone would mistake an empty or truncated block for the end of the file. */
final class AvroBlocks extends DataFileReader<Object> {
    /** The size of an empty block: one byte each for its record count and its length, and the sync marker. */
    private static final int EMPTY_BLOCK_BYTES = 2 + DataFileConstants.SYNC_SIZE;

    AvroBlocks(SeekableInput input) throws IOException {
        super(input, new GenericDatumReader<>());
    }

    /** Appends the bytes of the block that {@link #hasNextBefore} found to {@code out}, and returns its number of records. */
    long takeBlock(ByteWriter out) throws IOException {
        long records = getBlockCount();
        ByteBuffer block = nextBlock();
        out.write(block.array(), block.arrayOffset() + block.position(), block.remaining());
        blockFinished();
        if (records < 0) {
            throw new IOException("a block has " + records + " records");
        }
        return records;
    }

    /** Advances to the next block that has records, and returns whether there is one that starts before the offset {@code end}. */
    boolean hasNextBefore(long end) throws IOException {
        while (true) {
            boolean past = pastSync(end);
            // Call hasNext() even past the end, since only that call detects a block that has bytes but no records.
            boolean found = hasNext();
            if (past || found) {
                return !past;
            }
            long start = previousSync();
            blockFinished();
            if (getBlockCount() != 0 || previousSync() - start < EMPTY_BLOCK_BYTES) {
                throw new EOFException("its last block is not whole");
            }
        }
    }
}
