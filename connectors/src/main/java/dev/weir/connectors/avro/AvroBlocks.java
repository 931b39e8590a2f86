package dev.weir.connectors.avro;

import java.io.EOFException;
import java.io.IOException;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.io.DatumReader;

/** Reads an Avro file's blocks. The library takes an empty one, and one that is cut short, for the end of the file. */
final class AvroBlocks extends DataFileReader<Object> {
    /** A count, a size and the marker. */
    private static final int EMPTY_BLOCK_BYTES = 2 + DataFileConstants.SYNC_SIZE;

    AvroBlocks(SeekableInput input, DatumReader<Object> datums) throws IOException {
        super(input, datums);
    }

    /** Whether another record lies in a block that starts before an offset. */
    boolean hasNextBefore(long end) throws IOException {
        while (true) {
            boolean past = pastSync(end);
            // Even at the end, since only this call finds that the last block held more than it said.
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
