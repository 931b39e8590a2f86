package dev.weir.values.codec;

import dev.weir.api.codec.Bytes;
import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;

/** Writes rows of a flat vector as {@link ValueCodec} does. */
@SuppressWarnings("ArrayRecordComponent")
record ValueColumn(FlatVector values, int[] rows) implements ColumnEncoder {
    @Override
    public int leastRoom() {
        return ValueCodec.ROOM;
    }

    @Override
    public int addRoom(int first, int count, int[] room) {
        if (values instanceof TextVector texts) {
            Gathered.addLengths(texts, rows, 1, first, count, room);
        }
        return count;
    }

    @Override
    public void write(int first, RecordChunk into) {
        byte[] out = into.array();
        int[] ends = into.ends();
        int count = into.size();
        int done = values instanceof LongVector longs
                        && longs.kind() == LongVector.Kind.NUMBER
                        && longs.nulls() == null
                        && longs.ownScales() == null
                ? writeNumbers(longs, first, count, out, ends)
                : 0;
        for (int i = done; i < count; i++) {
            ends[i] = ValueCodec.put(values, rows[first + i], out, ends[i]);
        }
    }

    /** Writes numbers up to the first decimal with more than 18 digits, which needs another tag. Returns how many it wrote. */
    private int writeNumbers(LongVector numbers, int first, int count, byte[] out, int[] ends) {
        long[] digits = numbers.values();
        int tag = ValueCodec.numberTag(numbers.scale());
        boolean isWhole = numbers.scale() == 0;
        for (int i = 0; i < count; i++) {
            long value = digits[rows[first + i]];
            if (!isWhole && (value <= -ValueCodec.COMPACT || value >= ValueCodec.COMPACT)) {
                return i;
            }
            ends[i] = ValueCodec.putTagged(tag, Bytes.folded(value), out, ends[i]);
        }
        return count;
    }
}
