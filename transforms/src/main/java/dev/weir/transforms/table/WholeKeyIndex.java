package dev.weir.transforms.table;

import dev.weir.api.batch.LongVector;
import dev.weir.api.batch.Selection;
import dev.weir.api.batch.Vector;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Gathered;
import dev.weir.api.codec.KeyCodec;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds the numbers of a finished {@link KeyTable} whose keys are whole numbers that lie close together, as ids do. It has one bit for
 * each number from the least key to the greatest, so it stays in the processor's cache where the table would not, and hashes nothing.
 */
public final class WholeKeyIndex {
    private final long least;
    private final long span;
    private final long[] bits;
    /** For each word of the bits, how many keys come before it. */
    private final int[] ranks;
    /** The table's numbers, in the order of their keys. */
    private final int[] numbers;

    private int[] found = {};

    private WholeKeyIndex(long[] keys, long least, long span) {
        this.least = least;
        this.span = span;
        bits = new long[(int) (span / Long.SIZE) + 1];
        ranks = new int[bits.length];
        numbers = new int[keys.length];
        for (long key : keys) {
            bits[(int) ((key - least) >>> 6)] |= 1L << (key - least);
        }
        for (int word = 1; word < bits.length; word++) {
            ranks[word] = ranks[word - 1] + Long.bitCount(bits[word - 1]);
        }
        for (int number = 0; number < keys.length; number++) {
            numbers[rank(keys[number] - least)] = number;
        }
    }

    /** Gives nothing if the table has a key of another kind, or if the index would take more than so many bytes. */
    public static Optional<WholeKeyIndex> of(KeyTable table, long memory) {
        if (table.size() == 0 || (long) (Long.BYTES + Integer.BYTES) * table.size() > memory) {
            return Optional.empty();
        }
        long[] keys = new long[table.size()];
        long least = Long.MAX_VALUE;
        long most = Long.MIN_VALUE;
        ByteWriter key = new ByteWriter();
        for (int number = 0; number < keys.length; number++) {
            key.clear();
            table.copyKey(number, key);
            OptionalLong whole = KeyCodec.readWhole(key.array(), key.size());
            if (whole.isEmpty()) {
                return Optional.empty();
            }
            keys[number] = whole.getAsLong();
            least = Math.min(least, keys[number]);
            most = Math.max(most, keys[number]);
        }
        long span = most - least;
        // Past this, making the bits would take longer than making the table did.
        long worthwhile = (1L << 23) + 256L * keys.length;
        return span < 0 || span > Math.min(worthwhile, 2 * memory)
                ? Optional.empty()
                : Optional.of(new WholeKeyIndex(keys, least, span));
    }

    private int rank(long offset) {
        int word = (int) (offset >>> 6);
        return ranks[word] + Long.bitCount(bits[word] & ((1L << offset) - 1));
    }

    /**
     * The number of each selected row's key, or -1, by its position in the selection. The next call reuses the array.
     *
     * @param selection rows that are not null
     * @return null if the column is not held as whole numbers
     */
    public int @Nullable [] find(Vector column, Selection selection) {
        Gathered gathered = Gathered.of(column, selection);
        if (!(gathered.values() instanceof LongVector longs)
                || longs.kind() != LongVector.Kind.NUMBER
                || longs.scale() != 0) {
            return null;
        }
        if (found.length < selection.count()) {
            found = new int[selection.count()];
        }
        find(longs.values(), gathered.rows(), selection.count(), found);
        return found;
    }

    private void find(long[] values, int[] rows, int count, int[] out) {
        long[] words = bits;
        long from = least;
        long greatest = span;
        for (int i = 0; i < count; i++) {
            long offset = values[rows[i]] - from;
            boolean isKey = offset >= 0 && offset <= greatest && ((words[(int) (offset >>> 6)] >>> offset) & 1) != 0;
            out[i] = isKey ? numbers[rank(offset)] : -1;
        }
    }
}
