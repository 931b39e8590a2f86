package dev.weir.etl.shuffle;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.Bytes;
import dev.weir.values.codec.RecordChunk;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;
import org.jspecify.annotations.Nullable;

/**
 * Holds records in memory, and sorts them by key. It sorts an array of longs, each of which has a few bytes of a key in its high bits and
 * the record's number in its low bits. Where those bytes are equal it goes on to the keys' next bytes, so it rarely has to read a record.
 */
final class SortBuffer {
    private static final int NUMBER_BITS = 20;
    /** The most records that the buffer can hold, since a record's number must fit in {@link #NUMBER_BITS} bits. */
    private static final int MOST_RECORDS = 1 << NUMBER_BITS;

    /** How many records {@link #prefetch} loads. */
    static final int PREFETCHED = 64;

    private static final int CACHED_BYTES = 512 << 10;
    private static final int DIGIT_BYTES = 5;
    /** Between the bytes of the key and the record's number are three bits that say how many of those bytes the key has. */
    private static final int DIGIT_SHIFT = NUMBER_BITS + 3;
    /** A range of at most this many entries is sorted by insertion, which at that size is faster than a radix sort. */
    private static final int FEW = 48;
    /**
     * The depth at which the radix sort gives way to comparisons. Keys that share this many bytes are mostly equal, and the recursion must
     * not grow with their length.
     */
    private static final int DEEPEST_BYTE = 256;

    private final @Nullable Comparator<ByteReader> tieBreaker;
    private final RecordChunk records;
    private final Comparing comparing = new Comparing();
    private final int[] counts = new int[256];
    private long[] order = {};
    private long[] spare = {};

    @SuppressWarnings(
            "UnusedVariable") // It keeps the compiler from removing loads whose only purpose is to fill the cache.
    private long prefetched;

    SortBuffer(@Nullable Comparator<ByteReader> tieBreaker, long memory) {
        this.tieBreaker = tieBreaker;
        this.records = new RecordChunk(MOST_RECORDS, memory);
    }

    /** Returns the records in the order in which they were added. The caller adds to this chunk until it is full, and clears it. */
    RecordChunk records() {
        return records;
    }

    /** The number of the record that has this place in the order. */
    int recordAt(int place) {
        return numberOf(order[place]);
    }

    /**
     * Loads the next records from this place on into the processor's cache. The loads are independent, so the processor fetches many at
     * once.
     */
    void prefetch(int place) {
        byte[] bytes = records.array();
        int end = bytes.length < CACHED_BYTES ? place : Math.min(records.size(), place + PREFETCHED);
        for (int next = place; next < end; next++) {
            int number = numberOf(order[next]);
            prefetched +=
                    bytes[records.keyStarts()[number]] + records.valueStarts()[number] + bytes[records.ends()[number]];
        }
    }

    /** Points the readers at the record that has this place in the order. */
    void read(int place, ByteReader key, ByteReader value) {
        key.reset(records.key(recordAt(place)));
        value.reset(records.value(recordAt(place)));
    }

    private static int numberOf(long entry) {
        return (int) entry & (MOST_RECORDS - 1);
    }

    void sort() {
        int size = records.size();
        if (order.length < size) {
            order = new long[records.ends().length];
            spare = new long[order.length];
        }
        for (int place = 0; place < size; place++) {
            order[place] = place;
        }
        if (size > 1) {
            sort(0, size, 0);
        }
    }

    /** @param depth how many bytes these records' keys are known to share */
    private void sort(int from, int to, int depth) {
        if (depth >= DEEPEST_BYTE) {
            new QuickSort().sort(comparing, from, to);
            return;
        }
        long differing = loadDigits(from, to, depth);
        if (to - from <= FEW) {
            sortByInsertion(from, to);
        } else {
            sortByBytes(from, to, differing);
        }
        for (int first = from, next; first < to; first = next) {
            next = endOfRun(first, to);
            if (next - first > 1 && (order[first] >>> NUMBER_BITS & 7) == DIGIT_BYTES) {
                sort(first, next, depth + DIGIT_BYTES);
            } else if (next - first > 1 && tieBreaker != null) {
                new QuickSort().sort(comparing, first, next);
            }
        }
    }

    private int endOfRun(int first, int to) {
        long digit = order[first] >>> NUMBER_BITS;
        int next = first + 1;
        while (next < to && order[next] >>> NUMBER_BITS == digit) {
            next++;
        }
        return next;
    }

    /** Puts the next bytes of each key above its record's number, and gives the bits in which the results differ. */
    private long loadDigits(int from, int to, int depth) {
        byte[] bytes = records.array();
        int[] keyStarts = records.keyStarts();
        int[] keyEnds = records.valueStarts();
        long differing = 0;
        for (int place = from; place < to; place++) {
            int number = numberOf(order[place]);
            int start = keyStarts[number] + depth;
            long length = Math.min(DIGIT_BYTES, keyEnds[number] - start);
            long digit = (Long.reverseBytes(Bytes.word(bytes, start)) & ~(-1L >>> (Byte.SIZE * length)))
                    >>> (Long.SIZE - Byte.SIZE * DIGIT_BYTES);
            order[place] = digit << DIGIT_SHIFT | length << NUMBER_BITS | number;
            differing |= order[place] ^ order[from];
        }
        return differing;
    }

    private void sortByInsertion(int from, int to) {
        for (int place = from + 1; place < to; place++) {
            long entry = order[place];
            int at = place;
            for (; at > from && order[at - 1] > entry; at--) {
                order[at] = order[at - 1];
            }
            order[at] = entry;
        }
    }

    /** A radix sort from the lowest bits up, which passes over the bits that all the entries share. */
    private void sortByBytes(int from, int to, long differing) {
        for (long left = differing & -MOST_RECORDS; left != 0; ) {
            int shift = Long.numberOfTrailingZeros(left);
            findStarts(from, to, shift);
            scatter(from, to, shift);
            System.arraycopy(spare, from, order, from, to - from);
            left &= ~(0xFFL << shift);
        }
    }

    private void findStarts(int from, int to, int shift) {
        Arrays.fill(counts, 0);
        for (int place = from; place < to; place++) {
            counts[(int) (order[place] >>> shift) & 0xFF]++;
        }
        for (int value = 0, start = from; value < counts.length; value++) {
            int count = counts[value];
            counts[value] = start;
            start += count;
        }
    }

    private void scatter(int from, int to, int shift) {
        for (int place = from; place < to; place++) {
            spare[counts[(int) (order[place] >>> shift) & 0xFF]++] = order[place];
        }
    }

    private final class Comparing implements IndexedSortable {
        private final ByteReader key = new ByteReader();
        private final ByteReader value = new ByteReader();
        private final ByteReader otherKey = new ByteReader();
        private final ByteReader otherValue = new ByteReader();

        @Override
        public int compare(int a, int b) {
            read(a, key, value);
            read(b, otherKey, otherValue);
            int byKey = key.compareRest(otherKey);
            return byKey != 0 || tieBreaker == null ? byKey : tieBreaker.compare(value, otherValue);
        }

        @Override
        public void swap(int a, int b) {
            long held = order[a];
            order[a] = order[b];
            order[b] = held;
        }
    }
}
