package dev.weir.etl.job;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.etl.shuffle.FramePartitioner;
import dev.weir.etl.shuffle.Frames;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Writes a local mapper's frames to one file, once. Each bufferful becomes a section, in the order of the frames' keys. Hadoop's own
 * collector would then merge those into another file, which is only of use to a reducer that fetches its part over a network.
 *
 * <p>A frame is stored as its header and its value. The header holds the key, the value's length, and a checksum of the key and the
 * value. After the sections comes a table of where each reducer's part of each starts and ends, and last the number of sections and
 * the table's checksum.
 */
final class LocalMapOutput extends RecordWriter<BytesWritable, BytesWritable> implements Closeable {
    /** The length of a frame's key, which holds the bucket and one byte for the number of the input. */
    static final int KEY_BYTES = Frames.BUCKET_BYTES + 1;

    static final int HEADER_BYTES = KEY_BYTES + 2 * Integer.BYTES;

    private static final int WRITE_BYTES = 256 << 10;

    private final ByteWriter buffer = new ByteWriter();
    private final List<Frame> frames = new ArrayList<>();
    private final ByteWriter table = new ByteWriter();
    private final DataOutputStream file;
    private final ToIntFunction<BytesWritable> partitioner;
    private final int reducers;
    private final long bufferBytes;
    private long written;
    private int sections;

    /** Where a frame lies in the buffer, with its header. */
    private record Frame(int reducer, long key, int start, int length) {}

    LocalMapOutput(java.nio.file.Path path, ToIntFunction<BytesWritable> partitioner, int reducers, long bufferBytes)
            throws IOException {
        this.partitioner = partitioner;
        this.reducers = reducers;
        this.bufferBytes = bufferBytes;
        file = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path), WRITE_BYTES));
    }

    static LocalMapOutput of(java.nio.file.Path path, Configuration job) throws IOException {
        FramePartitioner frames = new FramePartitioner();
        frames.setConf(job);
        int reducers = job.getInt(MRJobConfig.NUM_REDUCES, 1);
        return new LocalMapOutput(
                path,
                key -> frames.getPartition(key, key, reducers),
                reducers,
                job.getLong(MRJobConfig.IO_SORT_MB, 1) << 20);
    }

    @Override
    public void write(BytesWritable key, BytesWritable value) throws IOException {
        if (buffer.size() + (long) HEADER_BYTES + value.getLength() > bufferBytes) {
            writeSection();
        }
        int start = buffer.size();
        long number = ByteReader.of(key.getBytes()).readFixed(KEY_BYTES);
        buffer.writeFixed(number, KEY_BYTES);
        buffer.writeFixed(value.getLength(), Integer.BYTES);
        buffer.writeFixed(checksum(number, value.getBytes(), 0, value.getLength()), Integer.BYTES);
        buffer.write(value.getBytes(), 0, value.getLength());
        frames.add(new Frame(partitioner.applyAsInt(key), number, start, buffer.size() - start));
    }

    static long checksum(long key, byte[] value, int start, int length) {
        CRC32C sum = new CRC32C();
        sum.update(value, start, length);
        return sum.getValue() ^ key;
    }

    private void writeSection() throws IOException {
        // The partitioner gives each reducer a contiguous range of buckets, so sorting by key also sorts by reducer.
        frames.sort(Comparator.comparingLong(Frame::key));
        int next = 0;
        for (int reducer = 0; reducer < reducers; reducer++) {
            table.writeFixed(written, Long.BYTES);
            for (; next < frames.size() && frames.get(next).reducer() == reducer; next++) {
                Frame frame = frames.get(next);
                file.write(buffer.array(), frame.start(), frame.length());
                written += frame.length();
            }
            table.writeFixed(written, Long.BYTES);
        }
        if (next < frames.size()) {
            throw new IllegalStateException("The order of the frames' keys is not that of their reducers");
        }
        sections++;
        frames.clear();
        buffer.clear();
    }

    /** Completes the file. */
    @Override
    public void close(@Nullable TaskAttemptContext context) throws IOException {
        writeSection();
        file.write(table.array(), 0, table.size());
        file.writeInt(sections);
        file.writeInt((int) checksum(sections, table.array(), 0, table.size()));

        file.close();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
