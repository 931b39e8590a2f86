package dev.weir.connectors.parquet;

import dev.weir.values.batch.TextVector;
import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Collects the values of a string or binary column. It copies them into the dictionary while that is in use, and otherwise into the page.
 */
final class ByteValues extends PageValues {
    private static final long MULTIPLIER = 0xC6A4A7935BD1E995L;

    /** The most entries that a dictionary vector may have for their ids to be cached in {@link #rememberedIds}. */
    private static final int MOST_REMEMBERED = 1 << 14;

    private final PageBuffer plain = new PageBuffer();
    private long plainBytes;
    private int[] ids = {};

    private DictionaryChoice choice;
    private IdTable table = new IdTable();

    /** The dictionary in the plain encoding. */
    private PageBuffer entries = new PageBuffer();

    /** For each dictionary id, the offset in {@link #entries} of the entry's length prefix. */
    private int[] offsets = new int[16];

    private @Nullable TextVector remembered;

    /** For each row of the remembered vector, its id plus one, or zero if it has not been met. */
    private int[] rememberedIds = {};

    ByteValues(int dictionaryBytes) {
        this.choice = new DictionaryChoice(dictionaryBytes);
    }

    private void reserve(int more) {
        if (count + more > ids.length) {
            ids = Arrays.copyOf(ids, Math.max(count + more, ids.length * 3 / 2));
        }
    }

    void add(byte[] array, int start, int length) {
        if (choice.isInUse()) {
            reserve(1);
            ids[count] = idOf(array, start, length);
        } else {
            plain.addWithLength(array, start, length);
        }
        plainBytes += Integer.BYTES + length;
        count++;
    }

    void add(TextVector texts, int[] rows, int more) {
        byte[][] arrays = texts.arrays();
        int[] starts = texts.starts();
        int[] lengths = texts.lengths();
        if (choice.isInUse()) {
            for (int i = 0; i < more; i++) {
                add(arrays[rows[i]], starts[rows[i]], lengths[rows[i]]);
            }
            return;
        }
        long needed = (long) Integer.BYTES * more;
        for (int i = 0; i < more; i++) {
            needed += lengths[rows[i]];
        }
        byte[] bytes = plain.reserve(needed);
        int at = plain.size;
        for (int i = 0; i < more; i++) {
            int length = lengths[rows[i]];
            LittleEndian.putInt(bytes, at, length);
            System.arraycopy(arrays[rows[i]], starts[rows[i]], bytes, at + Integer.BYTES, length);
            at += Integer.BYTES + length;
        }
        plain.size = at;
        plainBytes += needed;
        count += more;
    }

    /** Adds the listed entries of a dictionary vector. Each distinct entry is looked up in the chunk's dictionary only once. */
    @SuppressWarnings("ReferenceEquality") // Batches that share a dictionary have the same entries object.
    void addEntries(TextVector texts, int entryCount, int[] rows, int more) {
        if (!choice.isInUse() || entryCount > MOST_REMEMBERED) {
            add(texts, rows, more);
            return;
        }
        if (texts != remembered || entryCount != rememberedIds.length) {
            remembered = texts;
            rememberedIds = new int[entryCount];
        }
        reserve(more);
        int[] known = rememberedIds;
        int[] lengths = texts.lengths();
        long sum = 0;
        for (int i = 0; i < more; i++) {
            int row = rows[i];
            if (known[row] == 0) {
                known[row] = 1 + idOf(texts.arrays()[row], texts.starts()[row], lengths[row]);
            }
            ids[count + i] = known[row] - 1;
            sum += Integer.BYTES + lengths[row];
        }
        plainBytes += sum;
        count += more;
    }

    private int idOf(byte[] array, int start, int length) {
        for (long key = keyOf(array, start, length); ; key = (key + 1) | Long.MIN_VALUE) {
            int size = table.size();
            int id = table.idOf(key);
            if (id == size) {
                offsets = id < offsets.length ? offsets : Arrays.copyOf(offsets, id * 2);
                offsets[id] = entries.size;
                entries.addWithLength(array, start, length);
                return id;
            } else if (key >= 0 || compare(entries.bytes, offsets[id], array, start, length) == 0) {
                return id;
            }
        }
    }

    /**
     * Returns a value's key in the {@link IdTable}: its bytes and length if it is shorter than eight bytes, and otherwise a negative hash.
     */
    private static long keyOf(byte[] array, int start, int length) {
        long key = 0;
        if (length >= Long.BYTES) {
            int last = start + length - Long.BYTES;
            for (int at = start; at < last; at += Long.BYTES) {
                key = Long.rotateLeft((key + LittleEndian.getLong(array, at)) * MULTIPLIER, 29);
            }
            return ((key + LittleEndian.getLong(array, last)) * MULTIPLIER + length) | Long.MIN_VALUE;
        } else if (start + Long.BYTES <= array.length) {
            key = LittleEndian.getLong(array, start) & ((1L << (8 * length)) - 1);
        } else {
            for (int i = 0; i < length; i++) {
                key |= (array[start + i] & 0xFFL) << (8 * i);
            }
        }
        return key | (long) length << 56;
    }

    /** Compares a value in the plain encoding with a slice. */
    private static int compare(byte[] encoded, int offset, byte[] array, int start, int length) {
        int first = offset + Integer.BYTES;
        return Arrays.compareUnsigned(
                encoded, first, first + LittleEndian.getInt(encoded, offset), array, start, start + length);
    }

    @Override
    long bytes() {
        return plainBytes;
    }

    @Override
    Encoding flush(PageBuffer out, Statistics<?> statistics) {
        Encoding encoding = Encoding.PLAIN;
        if (!choice.isInUse()) {
            noteBounds(plain, statistics);
            out.add(plain.bytes, 0, plain.size);
        } else {
            noteBounds(distinctEntries(), statistics);
            if (choice.write(ids, count, table.size(), entries.size, plainBytes, out)) {
                encoding = DictionaryChoice.ENCODING;
            } else {
                for (int i = 0; i < count; i++) {
                    copyEntry(ids[i], out);
                }
            }
        }
        plain.size = 0;
        plainBytes = 0;
        count = 0;
        return encoding;
    }

    private void copyEntry(int id, PageBuffer out) {
        out.add(entries.bytes, offsets[id], Integer.BYTES + LittleEndian.getInt(entries.bytes, offsets[id]));
    }

    /** The entries that the current page uses. */
    private PageBuffer distinctEntries() {
        boolean[] isUsed = new boolean[table.size()];
        for (int i = 0; i < count; i++) {
            isUsed[ids[i]] = true;
        }
        for (int id = 0; id < isUsed.length; id++) {
            if (isUsed[id]) {
                copyEntry(id, plain);
            }
        }
        return plain;
    }

    /**
     * Adds the least and the greatest of the values to the statistics.
     *
     * @param values the values, in the plain encoding
     */
    private static void noteBounds(PageBuffer values, Statistics<?> statistics) {
        byte[] bytes = values.bytes;
        int least = 0;
        int most = 0;
        long leastPrefix = Long.MAX_VALUE;
        long mostPrefix = Long.MIN_VALUE;
        for (int at = 0; at < values.size; ) {
            int start = at + Integer.BYTES;
            int length = LittleEndian.getInt(bytes, at);
            // The first eight bytes as a number in the same order. They settle most comparisons, and the buffer has
            // room for the load.
            long first = LittleEndian.getLong(bytes, start);
            long prefix = Long.reverseBytes(length < Long.BYTES ? first & ((1L << (8 * length)) - 1) : first)
                    ^ Long.MIN_VALUE;
            if (prefix < leastPrefix || (prefix == leastPrefix && compare(bytes, least, bytes, start, length) > 0)) {
                least = at;
                leastPrefix = prefix;
            }
            if (prefix > mostPrefix || (prefix == mostPrefix && compare(bytes, most, bytes, start, length) < 0)) {
                most = at;
                mostPrefix = prefix;
            }
            at = start + length;
        }
        for (int bound : values.size == 0 ? new int[0] : new int[] {least, most}) {
            statistics.updateStats(
                    Binary.fromReusedByteArray(bytes, bound + Integer.BYTES, LittleEndian.getInt(bytes, bound)));
        }
    }

    @Override
    @Nullable
    DictionaryPage endChunk() {
        DictionaryPage page = choice.entries() == 0 ? null : choice.page(entries);
        entries = new PageBuffer();
        table = new IdTable();
        choice = choice.next();
        remembered = null;
        return page;
    }
}
