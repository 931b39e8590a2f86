package dev.weir.connectors.avro;

import dev.weir.api.codec.ByteWriter;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;

/** Reads an Avro file's blocks. The library takes an empty one, and one that is cut short, for the end of the file. */
final class AvroBlocks extends DataFileReader<Object> {
    /** A count, a size and the marker. */
    private static final int EMPTY_BLOCK_BYTES = 2 + DataFileConstants.SYNC_SIZE;

    AvroBlocks(SeekableInput input) throws IOException {
        super(input, new GenericDatumReader<>());
    }

    /** Adds the bytes of the block that has been found to a writer, and gives its number of records. */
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

    /** Finds the next block that has records, if it starts before an offset. */
    boolean hasNextBefore(long end) throws IOException {
        while (true) {
            boolean past = pastSync(end);
            // Even at the end, since only this call finds that a block with no records held some bytes.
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
