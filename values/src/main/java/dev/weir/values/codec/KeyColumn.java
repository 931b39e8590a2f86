package dev.weir.values.codec;

import dev.weir.values.batch.FlatVector;
import dev.weir.values.batch.LongVector;
import dev.weir.values.batch.TextVector;

/** Writes rows of a vector of longs or texts as {@link KeyCodec} does. */
@SuppressWarnings("ArrayRecordComponent")
record KeyColumn(FlatVector values, int[] rows, boolean descending) implements ColumnEncoder {
    @Override
    public int leastRoom() {
        return KeyCodec.ROOM;
    }

    @Override
    public int addRoom(int first, int count, int[] room) {
        if (values instanceof TextVector texts) {
            Gathered.addLengths(texts, rows, 2, first, count, room);
        }
        return count;
    }

    @Override
    public void write(int first, RecordChunk into) {
        byte[] out = into.array();
        int[] ends = into.ends();
        int count = into.size();
        if (values instanceof LongVector longs
                && longs.kind() == LongVector.Kind.NUMBER
                && longs.scale() == 0
                && longs.nulls() == null
                && !descending) {
            writeWholeNumbers(longs.values(), first, count, out, ends);
            return;
        }
        for (int i = 0; i < count; i++) {
            ends[i] = KeyCodec.put(values, rows[first + i], descending, out, ends[i]);
        }
    }

    private void writeWholeNumbers(long[] numbers, int first, int count, byte[] out, int[] ends) {
        for (int i = 0; i < count; i++) {
            ends[i] = KeyCodec.putWhole(numbers[rows[first + i]], out, ends[i]);
        }
    }
}
