package dev.weir.api.codec;

import java.util.Arrays;

/**
 * Shuffled records in one array, each a key with its value straight after it. Stages send and receive a chunk at a time, so that each
 * loop does one thing to many records. The array has room to read a word at any record's end.
 *
 * <p>In a block, which is how records are stored, each is <em>packed</em>: the lengths of its key and its value come before it.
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

    private boolean isFullAt(long byteCount) {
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
        note(start, keyLength, valueLength);
        return start;
    }

    private int extend(int length) {
        int start = bytes.extend(Math.addExact(length, Long.BYTES));
        bytes.truncate(start + length);
        return start;
    }

    private void note(int start, int keyLength, int valueLength) {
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

    /** Adds the next packed record of a block, and those after it until the chunk is full. It moves the reader past them. */
    public void addPacked(ByteReader block) {
        byte[] source = block.array();
        int first = block.position();
        int end = first + block.remaining();
        int shift = bytes.size() - first;
        int at = first;
        do {
            int keyLength = source[at];
            int valueLength = source[at + 1];
            at += 2;
            if ((keyLength | valueLength) < 0) {
                block.reset(source, at - 2, end);
                keyLength = (int) block.readCount();
                valueLength = (int) block.readCount();
                at = block.position();
            }
            note(at + shift, keyLength, valueLength);
            at += keyLength + valueLength;
        } while (at < end && !isFullAt(at + shift));
        int start = extend(at - first);
        System.arraycopy(source, first, bytes.array(), start, at - first);
        block.reset(source, at, end);
    }

    /** The room that {@link #pack(int, byte[], int)} needs. */
    public int roomToPack(int record) {
        return ends[record] - keyStarts[record] + 2 * Bytes.COUNT_ROOM;
    }

    /** Writes one of its records into a block, and gives the position after it. */
    public int pack(int record, byte[] block, int at) {
        int from = keyStarts[record];
        int keyLength = valueStarts[record] - from;
        int length = ends[record] - from;
        int start = at + 2;
        block[at] = (byte) keyLength;
        block[at + 1] = (byte) (length - keyLength);
        if (length > Byte.MAX_VALUE) {
            start = Bytes.putCount(block, Bytes.putCount(block, at, keyLength), length - keyLength);
        }
        System.arraycopy(bytes.array(), from, block, start, length);
        return start + length;
    }

    /** Adds a record to a block. */
    public static void pack(ByteReader key, ByteReader value, ByteWriter block) {
        block.writeCount(key.remaining());
        block.writeCount(value.remaining());
        block.write(key.array(), key.position(), key.remaining());
        block.write(value.array(), value.position(), value.remaining());
    }

    /** Points two readers at a block's next record, and moves past it. */
    public static void unpack(ByteReader block, ByteReader key, ByteReader value) {
        int keyLength = (int) block.readCount();
        int valueLength = (int) block.readCount();
        int start = block.position();
        key.reset(block.array(), start, start + keyLength);
        value.reset(block.array(), start + keyLength, start + keyLength + valueLength);
        block.skip(keyLength + valueLength);
    }

    /**
     * Starts on empty records, each with its own room, for a {@link RecordEncoder} to fill.
     * It has fewer than are asked for if their room would pass the limit of bytes.
     */
    void layOut(int[] room, int count) {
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

    /** Ends the keys of such records where they have got to. */
    void startValues() {
        System.arraycopy(ends, 0, valueStarts, 0, size);
    }
}
