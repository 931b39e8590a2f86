package dev.weir.values.codec;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import java.util.Arrays;

/**
 * Shuffled records in one array, each a key followed directly by its value. Stages send and receive a chunk at a time, so that each loop
 * does one thing to many records. The array is padded so that eight bytes can be read at the end of any record.
 */
public final class RecordChunk {
    private static final int USUAL_BYTES = 256 << 10;

    private final int mostRecords;
    private final long mostBytes;
    private final ByteWriter bytes = new ByteWriter();
    private final ByteReader key = new ByteReader();
    private final ByteReader value = new ByteReader();
    private int[] keyStarts = new int[16];
    private int[] valueStarts = new int[16];
    private int[] ends = new int[16];
    private int size;

    /** Creates an empty chunk. The limits decide when it {@linkplain #isFull is full}, but do not prevent adding more records. */
    public RecordChunk(int mostRecords, long mostBytes) {
        this.mostRecords = mostRecords;
        this.mostBytes = mostBytes;
    }

    /** Creates a chunk for up to {@code rows} records, whose byte limit is at most an eighth of the stage's memory. */
    public static RecordChunk forBatch(int rows, long memory) {
        return new RecordChunk(rows, Math.min(USUAL_BYTES, memory / 8));
    }

    public int size() {
        return size;
    }

    /** How many of the array's bytes are in use. */
    public int byteCount() {
        return bytes.size();
    }

    /** Returns whether the chunk has reached its limit of records or of bytes. Each record's bookkeeping counts towards the byte limit. */
    public boolean isFull() {
        return isFullAt(bytes.size());
    }

    /** Returns whether the chunk would be full if its current records took {@code byteCount} bytes. */
    public boolean isFullAt(long byteCount) {
        return size >= mostRecords || (size > 0 && byteCount + 32L * size >= mostBytes);
    }

    public void clear() {
        bytes.clear();
        size = 0;
    }

    /**
     * Returns the array that holds the records. Adding a record may replace it, and also the arrays that {@link #keyStarts},
     * {@link #valueStarts} and {@link #ends} return.
     */
    public byte[] array() {
        return bytes.array();
    }

    public int[] keyStarts() {
        return keyStarts;
    }

    /** Returns the position at which each record's value starts, which is also where its key ends. */
    public int[] valueStarts() {
        return valueStarts;
    }

    /** Returns a copy of {@link #valueStarts}, whose positions a decoder may advance as it reads. */
    public int[] valuePositions() {
        return Arrays.copyOf(valueStarts, size);
    }

    public int[] ends() {
        return ends;
    }

    public int keyLength(int record) {
        return valueStarts[record] - keyStarts[record];
    }

    /** Returns a reader over a record's key. The next call to this method reuses the same reader. */
    public ByteReader key(int record) {
        return key.reset(bytes.array(), keyStarts[record], valueStarts[record]);
    }

    /** Returns a reader over a record's value. The next call to this method reuses the same reader. */
    public ByteReader value(int record) {
        return value.reset(bytes.array(), valueStarts[record], ends[record]);
    }

    /** Adds a record whose key and value are copies of the unread bytes of the two readers. Neither reader moves. */
    public void add(ByteReader newKey, ByteReader newValue) {
        int start = append(newKey.remaining(), newValue.remaining());
        System.arraycopy(newKey.array(), newKey.position(), bytes.array(), start, newKey.remaining());
        System.arraycopy(
                newValue.array(), newValue.position(), bytes.array(), start + newKey.remaining(), newValue.remaining());
    }

    /** Adds a copy of another chunk's record. */
    public void add(RecordChunk other, int record) {
        int from = other.keyStarts[record];
        int start = append(other.valueStarts[record] - from, other.ends[record] - other.valueStarts[record]);
        System.arraycopy(other.bytes.array(), from, bytes.array(), start, other.ends[record] - from);
    }

    private int append(int keyLength, int valueLength) {
        int start = extend(keyLength + valueLength);
        addAt(start, keyLength, valueLength);
        return start;
    }

    private int extend(int length) {
        int start = bytes.extend(Math.addExact(length, Long.BYTES));
        bytes.truncate(start + length);
        return start;
    }

    /** Appends the bytes of many records at once. The caller declares where each record lies with {@link #addAt}. */
    public void addBytes(byte[] source, int from, int length) {
        int start = extend(length);
        System.arraycopy(source, from, bytes.array(), start, length);
    }

    /** Adds a record that lies at this position of the array, or will once its bytes have been added. */
    public void addAt(int start, int keyLength, int valueLength) {
        if (size == ends.length) {
            grow(size + size / 2);
        }
        keyStarts[size] = start;
        valueStarts[size] = start + keyLength;
        ends[size++] = start + keyLength + valueLength;
    }

    private void grow(int records) {
        keyStarts = Arrays.copyOf(keyStarts, records);
        valueStarts = Arrays.copyOf(valueStarts, records);
        ends = Arrays.copyOf(ends, records);
    }

    /**
     * Replaces the chunk's contents with up to {@code count} empty records, for a {@code RecordEncoder} to fill. Record {@code i} gets
     * {@code room[i]} bytes. Fewer records are laid out if the chunk reaches its byte limit first.
     */
    public void layOut(int[] room, int count) {
        if (ends.length < count) {
            grow(count);
        }
        int start = 0;
        for (size = 0; size < count && start < mostBytes; start = Math.addExact(start, room[size++])) {
            keyStarts[size] = start;
        }
        System.arraycopy(keyStarts, 0, ends, 0, size);
        bytes.clear();
        extend(start);
    }

    /** Ends the key of every record after the bytes that the encoder has written so far. What it writes next is the record's value. */
    public void startValues() {
        System.arraycopy(ends, 0, valueStarts, 0, size);
    }
}
