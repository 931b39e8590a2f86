package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.values.codec.ChunkedRecords;
import dev.weir.values.codec.RecordChunk;
import java.io.IOException;

/** Reads the records out of a {@link FramedShuffle}'s frames. */
public final class FramedRecords extends RecordCursor implements ChunkedRecords {
    private final Frames.Cursor frames;
    private final ByteReader block = new ByteReader();

    /** Whether the cursor is on a frame that has not been read yet. */
    private boolean pending;

    private boolean started;
    private boolean ended;
    private int bucket = -1;
    private int input;

    /** Where the record that the cursor is on starts in its block. */
    private int recordStart;

    public FramedRecords(Frames.Cursor frames) {
        this.frames = frames;
    }

    private boolean peek() throws IOException {
        if (!pending && !ended) {
            pending = frames.next();
            ended = !pending;
        }
        return pending;
    }

    @Override
    public boolean nextBucket() throws IOException {
        // Skip what the caller has left of the current bucket.
        block.skip(block.remaining());
        while (peek() && Frames.bucket(frames.key()) == bucket) {
            pending = false;
        }
        started = true;
        if (!peek()) {
            return false;
        }
        bucket = Frames.bucket(frames.key());
        return true;
    }

    @Override
    public boolean next() throws IOException {
        if (block.remaining() == 0) {
            requireBucket(started);
            if (!peek() || Frames.bucket(frames.key()) != bucket) {
                return false;
            }
            pending = false;
            block.reset(frames.value().getBytes(), 0, frames.value().getLength());
            input = ~frames.key().getBytes()[Frames.BUCKET_BYTES] & 0xFF;
        }
        recordStart = block.position();
        Blocks.read(block, key(), value());
        return true;
    }

    @Override
    public boolean addTo(RecordChunk chunk) throws IOException {
        int first = input;
        boolean more;
        do {
            block.skip(recordStart - block.position());
            Blocks.read(block, chunk);
            more = next();
        } while (more && !chunk.isFull() && input == first);
        return more;
    }

    @Override
    public int input() {
        return input;
    }
}
