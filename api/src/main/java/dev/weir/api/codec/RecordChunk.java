package dev.weir.api.codec;

import java.util.Arrays;

/**
 * Shuffled records in one array, each a key with its value straight after it. Stages send and receive a chunk at a time, so that each
 * loop does one thing to many records. The array has room to read a word at any record's end.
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

    /** The limits only say when it {@linkplain #isFull is full}. */
    public RecordChunk(int mostRecords, long mostBytes) {
        this.mostRecords = mostRecords;
        this.mostBytes = mostBytes;
    }

    /** A chunk for a batch of records, which takes a small part of a stage's memory. */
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

    /** A record also counts for the numbers that are kept about it. */
    public boolean isFull() {
        return isFullAt(bytes.size());
    }

    /** Whether it would be full with the records that it has and so many bytes. */
    public boolean isFullAt(long byteCount) {
        return size >= mostRecords || (size > 0 && byteCount + 32L * size >= mostBytes);
    }

    public void clear() {
        bytes.clear();
        size = 0;
    }

    /** Adding a record may replace this array and the three below. */
    public byte[] array() {
        return bytes.array();
    }

    public int[] keyStarts() {
        return keyStarts;
    }

    /** Each is also where the record's key ends. */
    public int[] valueStarts() {
        return valueStarts;
    }

    /** A new array of where the values start, for a decoder to move on. */
    public int[] valuePositions() {
        return Arrays.copyOf(valueStarts, size);
    }

    public int[] ends() {
        return ends;
    }

    public int keyLength(int record) {
        return valueStarts[record] - keyStarts[record];
    }

    /** A record's key, until the next call. */
    public ByteReader key(int record) {
        return key.reset(bytes.array(), keyStarts[record], valueStarts[record]);
    }

    /** A record's value, until the next call. */
    public ByteReader value(int record) {
        return value.reset(bytes.array(), valueStarts[record], ends[record]);
    }

    /** Adds a copy of what two readers have left. */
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

    /** Adds bytes in bulk, which hold the records that {@link #addAt} has been told of. */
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
     * Starts on empty records, each with its own room, for a {@code RecordEncoder} to fill.
     * It has fewer than are asked for if their room would pass the limit of bytes.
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

    /** Makes what the encoder has written of each record so far its key. What it writes next is the value. */
    public void startValues() {
        System.arraycopy(ends, 0, valueStarts, 0, size);
    }
}
