package dev.weir.etl.job;

import static dev.weir.etl.job.LocalMapOutput.HEADER_BYTES;
import static dev.weir.etl.job.LocalMapOutput.KEY_BYTES;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/**
 * One reducer's frames from the files of {@link LocalMapOutput}s, in the order of their keys and then of their mappers. It holds only
 * the header of each section's next frame, so its memory hardly grows with their number.
 */
final class MergedSections implements RawKeyValueIterator {
    private static final int OPEN_FILES = 100;
    private static final int RANGE_BYTES = 2 * Long.BYTES;

    private final PriorityQueue<Part> parts = new PriorityQueue<>();
    private final Map<Path, RandomAccessFile> open = new LinkedHashMap<>();
    private final DataInputBuffer key = new DataInputBuffer();
    private final DataInputBuffer value = new DataInputBuffer();
    private final ByteWriter keyBytes = new ByteWriter();
    private final ByteWriter valueBytes = new ByteWriter();
    private final Progress progress = new Progress();
    private long total;
    private long done;

    /** The unread rest of this reducer's part of one section. */
    private static final class Part implements Comparable<Part> {
        private final Path file;
        private final int number;
        private final long end;
        /** The file position of the next frame's value. That frame's header has already been read. */
        private long position;

        private long key;
        private int length;
        private long checksum;

        Part(Path file, int number, long start, long end) {
            this.file = file;
            this.number = number;
            this.position = start;
            this.end = end;
        }

        void readHeader(ByteReader header) throws IOException {
            key = header.readFixed(KEY_BYTES);
            length = (int) header.readFixed(Integer.BYTES);
            checksum = header.readFixed(Integer.BYTES);
            position += HEADER_BYTES;
            if (length < 0 || position + length > end) {
                throw damaged(file);
            }
        }

        @Override
        public int compareTo(Part other) {
            return key == other.key ? Integer.compare(number, other.number) : Long.compare(key, other.key);
        }
    }

    RawKeyValueIterator start(List<Path> files, int reducer, int reducers) throws IOException {
        for (Path file : files) {
            ByteReader table = tableOf(file, reducers);
            while (table.remaining() > 0) {
                table.skip(reducer * RANGE_BYTES);
                Part part = new Part(file, parts.size(), table.readFixed(Long.BYTES), table.readFixed(Long.BYTES));
                table.skip((reducers - reducer - 1) * RANGE_BYTES);
                if (part.position != part.end) {
                    total += part.end - part.position;
                    part.readHeader(read(file, part.position, HEADER_BYTES));
                    parts.add(part);
                }
            }
        }
        return this;
    }

    private ByteReader tableOf(Path file, int reducers) throws IOException {
        long end = Files.size(file) - 2 * Integer.BYTES;
        ByteReader trailer = read(file, end, 2 * Integer.BYTES);
        long sections = trailer.readFixed(Integer.BYTES);
        long length = sections * reducers * RANGE_BYTES;
        if (length > Math.min(end, Integer.MAX_VALUE)) {
            throw damaged(file);
        }
        ByteReader table = read(file, end - length, (int) length);
        if (LocalMapOutput.checksum(sections, table.array(), 0, table.remaining())
                != trailer.readFixed(Integer.BYTES)) {
            throw damaged(file);
        }
        return table;
    }

    private ByteReader read(Path file, long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        at(file, position).readFully(bytes);
        return ByteReader.of(bytes);
    }

    private RandomAccessFile at(Path path, long position) throws IOException {
        RandomAccessFile file = open.get(path);
        if (file == null) {
            if (open.size() == OPEN_FILES) {
                close();
            }
            file = new RandomAccessFile(path.toFile(), "r");
            open.put(path, file);
        }
        file.seek(position);
        return file;
    }

    private static IOException damaged(Path file) {
        return new IOException("A mapper's output was damaged on the disk: " + file);
    }

    /**
     * Moves to the next frame. Its key and its value are each prefixed with their length, which is the form that
     * {@link org.apache.hadoop.io.BytesWritable} reads.
     */
    @Override
    public boolean next() throws IOException {
        Part part = parts.poll();
        if (part == null) {
            return false;
        }
        int length = part.length;
        boolean isLast = part.position + length == part.end;
        valueBytes.clear();
        valueBytes.writeFixed(length, Integer.BYTES);
        int start = valueBytes.extend(length + (isLast ? 0 : HEADER_BYTES));
        at(part.file, part.position).readFully(valueBytes.array(), start, valueBytes.size() - start);
        if (LocalMapOutput.checksum(part.key, valueBytes.array(), start, length) != part.checksum) {
            throw damaged(part.file);
        }
        value.reset(valueBytes.array(), start + length);
        keyBytes.clear();
        keyBytes.writeFixed(KEY_BYTES, Integer.BYTES);
        keyBytes.writeFixed(part.key, KEY_BYTES);
        key.reset(keyBytes.array(), keyBytes.size());

        part.position += length;
        if (!isLast) {
            part.readHeader(new ByteReader().reset(valueBytes.array(), start + length, valueBytes.size()));
            parts.add(part);
        }
        done += HEADER_BYTES + length;
        progress.set((float) done / total);
        return true;
    }

    @Override
    public DataInputBuffer getKey() {
        return key;
    }

    @Override
    public DataInputBuffer getValue() {
        return value;
    }

    @Override
    public Progress getProgress() {
        return progress;
    }

    @Override
    public void close() {
        open.values().forEach(IOUtils::closeQuietly);
        open.clear();
    }
}
