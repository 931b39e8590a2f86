package dev.weir.transforms.table;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.Selection;
import dev.weir.values.batch.Vector;
import dev.weir.values.codec.Gathered;
import dev.weir.values.codec.KeyCodec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up keys of a finished {@link KeyTable} without hashing, if one key column holds whole numbers that lie close together. If that
 * column is the whole key, it finds each key's number. Otherwise it only rules out rows that cannot match.
 */
public final class WholeKeyIndex {
    /** If a key column's values fill more than this share of their range, testing it rules out too few rows to be worthwhile. */
    private static final double GREATEST_DENSITY = 0.5;

    private final int part;
    private final WholeNumberSet members;
    /** The table's numbers in the order of their keys, or null if the keys have several parts. */
    private final int @Nullable [] numbers;

    private int[] positions = {};

    /**
     * The rows whose keys the table may have.
     *
     * @param numbers the table's number for each of the rows, or null if the table has yet to be asked. The next call reuses the array
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Candidates(Selection rows, int @Nullable [] numbers) {}

    private WholeKeyIndex(int part, WholeNumberSet members, int @Nullable [] numbers) {
        this.part = part;
        this.members = members;
        this.numbers = numbers;
    }

    /** Builds an index. Returns empty if no key column is suitable, or if the index would take more than {@code memory} bytes. */
    public static Optional<WholeKeyIndex> of(KeyTable table, int parts, long memory) {
        if (table.size() == 0 || ((long) Long.BYTES * parts + Integer.BYTES) * table.size() > memory) {
            return Optional.empty();
        }
        long[][] values = leadingWholeParts(table, parts);
        if (parts == 1 && values.length == 1) {
            return WholeNumberSet.of(values[0], memory)
                    .map(set -> new WholeKeyIndex(0, set, numbersByRank(set, values[0])));
        }
        return IntStream.range(0, values.length)
                .mapToObj(
                        part -> WholeNumberSet.of(values[part], memory).map(set -> new WholeKeyIndex(part, set, null)))
                .flatMap(Optional::stream)
                .filter(index -> index.members.density() <= GREATEST_DENSITY)
                .min(Comparator.comparingDouble(index -> index.members.density()));
    }

    /** The values of each part, up to the first part that is not a whole number in every key. */
    private static long[][] leadingWholeParts(KeyTable table, int parts) {
        long[][] values = new long[parts][table.size()];
        int wholeParts = parts;
        ByteWriter key = new ByteWriter();
        ByteReader reader = new ByteReader();
        for (int number = 0; number < table.size() && wholeParts > 0; number++) {
            key.clear();
            table.copyKey(number, key);
            reader.reset(key.array(), 0, key.size());
            for (int part = 0; part < wholeParts; part++) {
                OptionalLong whole = KeyCodec.readWhole(reader);
                if (whole.isPresent()) {
                    values[part][number] = whole.getAsLong();
                } else {
                    wholeParts = part;
                }
            }
        }
        return Arrays.copyOf(values, wholeParts);
    }

    private static int[] numbersByRank(WholeNumberSet set, long[] keys) {
        int[] numbers = new int[keys.length];
        for (int number = 0; number < keys.length; number++) {
            numbers[set.rank(keys[number])] = number;
        }
        return numbers;
    }

    /**
     * Returns the rows whose keys may be in the table. Every row is a candidate if the indexed column is not held as whole numbers.
     *
     * @param selection rows in which no part of the key is null
     */
    public Candidates find(Vector[] key, Selection selection) {
        Gathered gathered = Gathered.of(key[part], selection);
        if (!(gathered.values() instanceof LongVector longs)
                || longs.kind() != LongVector.Kind.NUMBER
                || longs.scale() != 0) {
            return new Candidates(selection, null);
        }
        if (positions.length < selection.count()) {
            positions = new int[selection.count()];
        }
        int count = members.findMembers(longs.values(), gathered.rows(), selection.count(), positions);
        Selection rows = count == selection.count() ? selection : rowsAtPositions(selection.rows(), count);
        return new Candidates(
                rows, numbers == null ? null : numbersAtPositions(numbers, longs.values(), gathered.rows(), count));
    }

    private Selection rowsAtPositions(int[] rows, int count) {
        int[] kept = new int[count];
        for (int i = 0; i < count; i++) {
            kept[i] = rows[positions[i]];
        }
        return new Selection(kept, count);
    }

    /**
     * Overwrites each entry of {@link #positions} with the table's number for that row's key, so it must be the last use of the positions.
     */
    private int[] numbersAtPositions(int[] byRank, long[] values, int[] rows, int count) {
        int[] found = positions;
        for (int i = 0; i < count; i++) {
            found[i] = byRank[members.rank(values[rows[found[i]]])];
        }
        return found;
    }
}
