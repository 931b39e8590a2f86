package dev.weir.connectors.csv;

import dev.weir.api.value.Text;
import dev.weir.connectors.bytes.ByteRange;
import dev.weir.connectors.bytes.LongWords;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dictionary of a column's distinct short cells, which maps each cell's bytes to an entry number and its parsed value. Most columns have
 * few distinct values, and looking one up is faster than parsing it again.
 */
final class CellDictionary {
    /** What {@link #find} gives for a cell that has not been added. */
    static final int UNKNOWN = -1;

    /** The length of the longest cell that is kept. A cell's bytes and its length must fit in two longs. */
    private static final int LONGEST = 2 * Long.BYTES - 1;

    private static final long MIXER = 0x9E3779B97F4A7C15L;
    private static final int FIRST_ENTRIES = 16;

    /** The number of hash table slots for each entry, which is high enough to make collisions rare. */
    private static final int SPREAD = 4;

    private final int mostEntries;

    /** The hash table. Each slot holds an entry's number plus one, or 0 if it is free. */
    private short[] table = new short[SPREAD * FIRST_ENTRIES];

    /** The key of each entry: the cell's bytes and length, packed into two longs. */
    private long[] keys = new long[2 * FIRST_ENTRIES];

    private @Nullable Object[] values = new Object[FIRST_ENTRIES];
    private int count;

    /** @param columns the number of columns in the source. The more there are, the fewer entries each dictionary may hold */
    CellDictionary(int mostEntries, int columns) {
        this.mostEntries = Math.max(1, Math.min(mostEntries, (1 << 17) / Math.max(1, columns)));
    }

    /** The number of the cell's entry, or {@link #UNKNOWN}. */
    int find(byte[] bytes, long cell) {
        int start = ByteRange.start(cell);
        int length = ByteRange.end(cell) - start;
        return length > LONGEST ? UNKNOWN : find(head(bytes, start, length), tail(bytes, start, length));
    }

    private int find(long head, long tail) {
        for (int place = hash(head, tail); ; place++) {
            int entry = table[place & (table.length - 1)] - 1;
            if (entry == UNKNOWN || (keys[2 * entry] == head && keys[2 * entry + 1] == tail)) {
                return entry;
            }
        }
    }

    private static long head(byte[] bytes, int start, int length) {
        return LongWords.at(bytes, start) & (length >= Long.BYTES ? -1 : ~(-1L << (Byte.SIZE * length)));
    }

    private static long tail(byte[] bytes, int start, int length) {
        long rest = length > Long.BYTES ? head(bytes, start + Long.BYTES, length - Long.BYTES) : 0;
        return rest << Byte.SIZE | length;
    }

    private static int hash(long head, long tail) {
        return (int) (((head + tail * MIXER) * MIXER) >>> 49);
    }

    /** Adds a cell that was not found, and gives its number. It gives {@link #UNKNOWN} if the cell is too long or there is no room. */
    int add(byte[] bytes, long cell, @Nullable Object value) {
        int start = ByteRange.start(cell);
        int length = ByteRange.end(cell) - start;
        if (length > LONGEST || count == mostEntries) {
            return UNKNOWN;
        } else if (count == values.length) {
            values = Arrays.copyOf(values, 2 * count);
            keys = Arrays.copyOf(keys, 2 * values.length);
            table = new short[SPREAD * values.length];
            for (int entry = 0; entry < count; entry++) {
                enter(entry);
            }
        }
        keys[2 * count] = head(bytes, start, length);
        keys[2 * count + 1] = tail(bytes, start, length);
        values[count] = value instanceof Text text ? text.compact() : value;
        enter(count);
        return count++;
    }

    private void enter(int entry) {
        int place = hash(keys[2 * entry], keys[2 * entry + 1]);
        while (table[place & (table.length - 1)] != 0) {
            place++;
        }
        table[place & (table.length - 1)] = (short) (entry + 1);
    }

    int count() {
        return count;
    }

    @Nullable
    Object value(int entry) {
        return values[entry];
    }
}
