package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.values.codec.ChunkedShuffle;
import dev.weir.values.codec.RecordChunk;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;

/**
 * Packs a sender's records into blocks by bucket. Each block is a frame, so Hadoop sorts and merges one key for each block
 * instead of one for each row.
 */
public final class FramedShuffle implements ChunkedShuffle {
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int ALL_BLOCKS_BYTES = 8 << 20;

    /**
     * The blocks fill at the same pace. A gap of one cache line between them keeps their write positions from competing for one cache set.
     */
    private static final int GAP_BYTES = 64;

    private final Frames frames;
    private final int input;
    private final int blockBytes;

    /** All the blocks lie in one array, so that adding a record reads nothing from memory but its block's size. */
    private final byte[] blocks;

    private final int[] sizes;
    private final RecordChunk single = new RecordChunk(1, 0);
    private final ByteWriter frameKey = new ByteWriter();
    private final BytesWritable frame = new BytesWritable();

    public FramedShuffle(int buckets, int input, Frames frames) {
        this.frames = frames;
        this.input = input;
        this.blockBytes = Math.min(BLOCK_BYTES, ALL_BLOCKS_BYTES / buckets);
        this.blocks = new byte[buckets * (blockBytes + GAP_BYTES)];
        this.sizes = new int[buckets];
    }

    @Override
    public void send(int hash, ByteWriter key, ByteWriter value) throws IOException {
        single.clear();
        single.add(ByteReader.of(key), ByteReader.of(value));
        forward(bucketOf(hash), single, 0);
    }

    @Override
    public void send(int[] hashes, RecordChunk records) throws IOException {
        for (int i = 0; i < records.size(); i++) {
            forward(bucketOf(hashes[i]), records, i);
        }
    }

    private int bucketOf(int hash) {
        return (int) ((Integer.toUnsignedLong(hash) * sizes.length) >>> 32);
    }

    /** Sends one record of a chunk to a bucket of the caller's choice. */
    public void forward(int bucket, RecordChunk records, int record) throws IOException {
        int room = Blocks.roomFor(records, record);
        if (room > blockBytes - sizes[bucket]) {
            flush(bucket);
        }
        if (room > blockBytes) {
            byte[] own = new byte[room];
            write(bucket, new BytesWritable(own, Blocks.write(records, record, own, 0)));
        } else {
            int start = bucket * (blockBytes + GAP_BYTES);
            sizes[bucket] = Blocks.write(records, record, blocks, start + sizes[bucket]) - start;
        }
    }

    /** Sends the blocks that are not full. */
    public void flush() throws IOException {
        for (int bucket = 0; bucket < sizes.length; bucket++) {
            flush(bucket);
        }
    }

    private void flush(int bucket) throws IOException {
        if (sizes[bucket] > 0) {
            frame.set(blocks, bucket * (blockBytes + GAP_BYTES), sizes[bucket]);
            sizes[bucket] = 0;
            write(bucket, frame);
        }
    }

    private void write(int bucket, BytesWritable block) throws IOException {
        frameKey.clear();
        frameKey.writeFixed(bucket, Frames.BUCKET_BYTES);
        // Inverted, so that the last input sorts first.
        frameKey.writeByte(~input);
        frames.write(new BytesWritable(frameKey.array(), frameKey.size()), block);
    }
}
