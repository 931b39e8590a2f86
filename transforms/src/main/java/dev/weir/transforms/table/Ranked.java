package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.api.codec.ByteReader;
import dev.weir.values.batch.Vector;
import dev.weir.values.batch.VectorBuilder;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The record with the least rank in each group. A record is an array of bytes: its rank, then its fields, then the length of its rank
 * in four bytes.
 */
public final class Ranked implements Accumulator {
    public static final int LENGTH_BYTES = 4;

    /** The flag that marks a record as tied. It is the highest bit of the stored length. */
    private static final int TIED = 0x80;

    private static final int ARRAY_BYTES = 20;

    private final BinaryOperator<byte[]> choice;
    private byte[][] records = {};
    private long held;

    /** @param choice picks one of two records */
    Ranked(BinaryOperator<byte[]> choice) {
        this.choice = choice;
    }

    public static int rankLength(byte[] record) {
        return (int) new ByteReader()
                        .reset(record, record.length - LENGTH_BYTES, record.length)
                        .readFixed(LENGTH_BYTES)
                & Integer.MAX_VALUE;
    }

    public static boolean isTied(byte[] record) {
        return (record[record.length - LENGTH_BYTES] & TIED) != 0;
    }

    private static int compareRanks(byte[] one, byte[] other) {
        return Arrays.compareUnsigned(one, 0, rankLength(one), other, 0, rankLength(other));
    }

    private static ByteReader fieldsOf(byte[] record) {
        return new ByteReader().reset(record, rankLength(record), record.length - LENGTH_BYTES);
    }

    /** Returns the record with the lesser rank. A tie is broken by the fields, and then by the bytes, which tell 1.0 from 1.00. */
    static byte[] firstByFields(byte[] one, byte[] other) {
        int order = compareRanks(one, other);
        if (order == 0 && !Arrays.equals(one, other)) {
            order = new FieldOrder().compare(fieldsOf(one), fieldsOf(other), Integer.MAX_VALUE);
            order = order != 0 ? order : Arrays.compareUnsigned(one, other);
        }
        return order <= 0 ? one : other;
    }

    /** Returns the record with the lesser rank. If two different records have the same rank, the result is marked as tied. */
    static byte[] first(byte[] one, byte[] other) {
        int order = compareRanks(one, other);
        if (order != 0 || Arrays.equals(one, other)) {
            return order <= 0 ? one : other;
        }
        byte[] tied = one.clone();
        tied[tied.length - LENGTH_BYTES] |= (byte) TIED;
        return tied;
    }

    @Override
    public void grow(int groups) {
        records = Arrays.copyOf(records, groups);
    }

    @Override
    public void add(int group, Object value) {
        byte[] before = records[group];
        byte[] after = before == null ? (byte[]) value : choice.apply(before, (byte[]) value);
        held += after.length - (before == null ? -ARRAY_BYTES : before.length);
        records[group] = after;
    }

    @Override
    public void add(int[] groups, Vector values, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            add(groups[i], requireNonNull(values.value(rows[i])));
        }
    }

    @Override
    public @Nullable Object result(int group) {
        return records[group];
    }

    @Override
    public void copyResult(int group, VectorBuilder into, int row) {
        into.set(row, records[group]);
    }

    @Override
    public long bytes() {
        return 4L * records.length + held;
    }
}
