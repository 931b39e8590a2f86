package dev.weir.transforms.table;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.values.codec.RecordChunk;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A hash table that numbers distinct keys 0, 1, 2 and so on. It allocates no object per entry: a key of up to seven bytes is held in a
 * long, and longer keys lie end to end in one array. A lookup mostly waits for memory, so the layout is designed to avoid cache misses.
 */
public final class KeyTable {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIXER = 0x9E3779B97F4A7C15L;
    private static final int SHORT_BYTES = 7;

    /**
     * The probe step after a collision. It is odd so that probing visits every slot, and longer than a cache line so that keys in
     * neighbouring slots move to neighbouring slots.
     */
    private static final int STEP = 9;

    /** A table with no more slots than this stays in the processor's cache. */
    private static final int CACHED_SLOTS = 1 << 13;

    private final ByteWriter longKeys = new ByteWriter();

    /**
     * The keys, by number. A short key has its length in the top byte and its bytes below. For a long key, the entry is the bitwise
     * complement of its position in {@link #longKeys} and its length, and so is negative.
     */
    private long[] keys = new long[8];

    private int size;

    @SuppressWarnings(
            "UnusedVariable") // Writing to this field keeps the JIT from removing the loads that fill the cache.
    private long prefetched;

    /**
     * The hash slots. Each holds a key's hash in its high half and the key's number plus one in its low half, or 0 if it is empty. A miss
     * thus rarely has to read a key.
     */
    private long[] slots = new long[16];

    /** A hash of bytes. Different seeds give unrelated hashes, so a bucket's keys still spread over a table. */
    public static int hash(byte[] bytes, int offset, int length, int seed) {
        long hash = (seed + 1) * MIXER + length;
        int position = offset;
        for (; position + Long.BYTES <= offset + length; position += Long.BYTES) {
            hash = mix(hash ^ (long) WORD.get(bytes, position));
        }
        return (int) (mix(mix(hash ^ pack(bytes, position, offset + length - position))) >>> 32);
    }

    /** The hash that a key is shuffled by. */
    public static int shuffleHash(ByteWriter key) {
        return shuffleHash(key.array(), 0, key.size());
    }

    static int shuffleHash(byte[] key, int offset, int length) {
        return hash(key, offset, length, -2);
    }

    /** Returns the shuffle hash of each record of a chunk, computed over its bytes from the start of its key up to {@code ends[i]}. */
    public static int[] shuffleHashes(RecordChunk records, int[] ends) {
        byte[] bytes = records.array();
        int[] starts = records.keyStarts();
        int[] hashes = new int[records.size()];
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = shuffleHash(bytes, starts[i], ends[i] - starts[i]);
        }
        return hashes;
    }

    static long mix(long value) {
        long product = value * MIXER;
        return product ^ (product >>> 29);
    }

    /** Packs up to seven bytes into a long, with their count in the top byte. */
    private static long pack(byte[] bytes, int offset, int length) {
        long word = 0;
        if (offset + Long.BYTES <= bytes.length) {
            word = (long) WORD.get(bytes, offset) & ((1L << (8 * length)) - 1);
        } else {
            for (int i = 0; i < length; i++) {
                word |= (bytes[offset + i] & 0xFFL) << (8 * i);
            }
        }
        return word | ((long) length << 56);
    }

    /**
     * Hashes a packed short key so that eight consecutive ids share a cache line. Input that is sorted by its key then has an eighth of the
     * cache misses. The last byte of a key is a terminator, so the byte before it is the least significant.
     */
    private static int shortHash(long packed, int length) {
        int shift = 8 * Math.max(0, length - 2);
        return (int) (mix(mix(packed & ~(7L << shift))) >>> 32) ^ ((int) (packed >>> shift) & 7);
    }

    public int size() {
        return size;
    }

    public long bytes() {
        return longKeys.array().length + 8L * keys.length + 8L * slots.length;
    }

    /** Returns the key's number, and adds the key first if it is new. */
    public int add(byte[] key, int offset, int length) {
        return lookUp(key, offset, length, slotHash(key, offset, length), true);
    }

    /**
     * Looks up the key of each record of a chunk, and writes the numbers to {@code numbers} from index {@code first} on. A missing key is
     * added if {@code adding} is true, and otherwise gets -1.
     */
    public void lookUpAll(RecordChunk records, boolean adding, int[] numbers, int first) {
        byte[] bytes = records.array();
        int[] starts = records.keyStarts();
        int[] ends = records.valueStarts();
        int count = records.size();
        for (int i = 0; i < count; i++) {
            numbers[first + i] = slotHash(bytes, starts[i], ends[i] - starts[i]);
        }
        if (slots.length > CACHED_SLOTS) {
            prefetch(numbers, first, first + count);
        }
        for (int i = 0; i < count; i++) {
            numbers[first + i] = lookUp(bytes, starts[i], ends[i] - starts[i], numbers[first + i], adding);
        }
    }

    /** Loads what the look-ups will need. The loads do not wait for each other, so the processor fetches many at once. */
    private void prefetch(int[] hashes, int from, int to) {
        int mask = slots.length - 1;
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += slots[hashes[i] & mask];
        }
        byte[] bytes = longKeys.array();
        for (int i = from; i < to; i++) {
            long held = keys[Math.max(0, (int) slots[hashes[i] & mask] - 1)];
            // A short key has no bytes in longKeys, so it reads position 0, which avoids a branch.
            sum += bytes[(int) ((~held >>> 32) & (held >> 63))];
        }
        prefetched += sum;
    }

    private static int slotHash(byte[] key, int offset, int length) {
        return length <= SHORT_BYTES ? shortHash(pack(key, offset, length), length) : hash(key, offset, length, 0);
    }

    private int lookUp(byte[] key, int offset, int length, int hash, boolean adding) {
        long packed = length <= SHORT_BYTES ? pack(key, offset, length) : -1;
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
            if ((int) (entry >>> 32) == hash) {
                long held = keys[(int) entry - 1];
                if (packed >= 0 ? held == packed : isLongKey(held, key, offset, length)) {
                    return (int) entry - 1;
                }
            }
            slot = (slot + STEP) & mask;
        }
        if (!adding) {
            return -1;
        } else if (packed < 0) {
            packed = ~(((long) longKeys.size() << 32) | length);
            longKeys.write(key, offset, length);
        }
        return insert(slot, hash, packed);
    }

    private boolean isLongKey(long held, byte[] key, int offset, int length) {
        int start = (int) (~held >>> 32);
        return held < 0
                && (int) ~held == length
                && Bytes.shared(longKeys.array(), start, key, offset, length) == length;
    }

    private int insert(int slot, int hash, long held) {
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size * 2);
        }
        keys[size++] = held;
        slots[slot] = ((long) hash << 32) | size;
        if (size * 2 > slots.length) {
            grow();
        }
        return size - 1;
    }

    /** Adds a copy of the key with that number to a writer. */
    public void copyKey(int number, ByteWriter out) {
        long held = keys[number];
        if (held < 0) {
            out.write(longKeys.array(), (int) (~held >>> 32), (int) ~held);
        } else {
            int at = out.extend(Long.BYTES);
            WORD.set(out.array(), at, held);
            out.truncate(at + (int) (held >> 56));
        }
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + STEP) & mask;
                }
                slots[slot] = entry;
            }
        }
    }
}
