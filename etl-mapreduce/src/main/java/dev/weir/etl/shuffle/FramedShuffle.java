package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.RecordChunk;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.keyed.Records;
import dev.weir.api.keyed.Shuffle;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;

/**
 * Packs a sender's records into blocks by bucket. Each block is a frame, so Hadoop sorts and merges one key for each block
 * instead of one for each row.
 */
public final class FramedShuffle implements Shuffle {
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int ALL_BLOCKS_BYTES = 8 << 20;

    private final Frames frames;
    private final int input;
    private final int blockBytes;
    private final ByteWriter[] blocks;
    private final ByteWriter frameKey = new ByteWriter();

    public FramedShuffle(int buckets, int input, Frames frames) {
        this.frames = frames;
        this.input = input;
        this.blockBytes = Math.min(BLOCK_BYTES, ALL_BLOCKS_BYTES / buckets);
        this.blocks = new ByteWriter[buckets];
        Arrays.setAll(blocks, bucket -> new ByteWriter());
    }

    @Override
    public void send(int hash, ByteWriter key, ByteWriter value) throws IOException {
        int bucket = bucketOf(hash);
        RecordChunk.pack(ByteReader.of(key), ByteReader.of(value), blocks[bucket]);
        flushIfFull(bucket);
    }

    @Override
    public void send(int[] hashes, RecordChunk records) throws IOException {
        for (int i = 0; i < records.size(); i++) {
            forward(bucketOf(hashes[i]), records, i);
        }
    }

    private int bucketOf(int hash) {
        return (int) ((Integer.toUnsignedLong(hash) * blocks.length) >>> 32);
    }

    /** Sends one record of a chunk to a bucket of the caller's choice. */
    public void forward(int bucket, RecordChunk records, int record) throws IOException {
        records.pack(record, blocks[bucket]);
        flushIfFull(bucket);
    }

    private void flushIfFull(int bucket) throws IOException {
        if (blocks[bucket].size() >= blockBytes) {
            flush(bucket);
        }
    }

    /** Sends the blocks that are not full. */
    public void flush() throws IOException {
        for (int bucket = 0; bucket < blocks.length; bucket++) {
            if (blocks[bucket].size() > 0) {
                flush(bucket);
            }
        }
    }

    private void flush(int bucket) throws IOException {
        ByteWriter block = blocks[bucket];
        frameKey.clear();
        frameKey.writeFixed(bucket, Frames.BUCKET_BYTES);
        // Inverted, so that the last input sorts first.
        frameKey.writeByte(~input);
        frames.write(
                new BytesWritable(frameKey.array(), frameKey.size()), new BytesWritable(block.array(), block.size()));
        if (block.size() > 2 * blockBytes) {
            blocks[bucket] = new ByteWriter();
        }
        blocks[bucket].clear();
    }
}
