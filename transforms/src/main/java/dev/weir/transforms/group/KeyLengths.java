package dev.weir.transforms.group;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.values.codec.ColumnEncoder;
import dev.weir.values.codec.RecordChunk;

/**
 * Writes and reads the two lengths at the start of a window's shuffled value: the length of the key prefix that identifies the group, and
 * the length of the longer prefix that determines the rank. Both are recorded while the key is encoded.
 */
final class KeyLengths implements ColumnEncoder {
    private final int[] groupEnds;
    private final int[] rankEnds;

    KeyLengths(int records) {
        groupEnds = new int[records];
        rankEnds = new int[records];
    }

    /** An encoder that writes nothing, and only records the current write position of each record. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Position(int[] ends) implements ColumnEncoder {
        @Override
        public int leastRoom() {
            return 0;
        }

        @Override
        public void write(int first, RecordChunk into) {
            System.arraycopy(into.ends(), 0, ends, 0, into.size());
        }
    }

    ColumnEncoder afterGroup() {
        return new Position(groupEnds);
    }

    ColumnEncoder afterRank() {
        return new Position(rankEnds);
    }

    /** Returns the position at which the group's part of the key ends, for each record of the chunk that was written last. */
    int[] groupEnds() {
        return groupEnds;
    }

    @Override
    public int leastRoom() {
        return 2 * Long.BYTES;
    }

    @Override
    public void write(int first, RecordChunk into) {
        byte[] bytes = into.array();
        int[] starts = into.keyStarts();
        int[] ends = into.ends();
        for (int i = 0; i < into.size(); i++) {
            ends[i] = Bytes.putCount(
                    bytes, Bytes.putCount(bytes, ends[i], groupEnds[i] - starts[i]), rankEnds[i] - starts[i]);
        }
    }

    static ByteReader skip(ByteReader value) {
        value.readCount();
        value.readCount();
        return value;
    }

    /**
     * Returns a {@link WindowColumns} mark for each record, which says whether it starts a group, a rank or neither.
     *
     * @param previous the key of the record before the chunk, up to the end of its rank. It is overwritten with that part of the
     *     chunk's last key
     * @param positions receives the position in each value just after the two lengths
     */
    static byte[] read(RecordChunk chunk, ByteWriter previous, int[] positions) {
        byte[] marks = new byte[chunk.size()];
        byte[] bytes = chunk.array();
        byte[] last = previous.array();
        int lastStart = 0;
        int lastLength = previous.size();
        for (int i = 0; i < marks.length; i++) {
            ByteReader value = chunk.value(i);
            long groupLength = value.readCount();
            int rankLength = (int) value.readCount();
            positions[i] = value.position();
            int start = chunk.keyStarts()[i];
            int shared = Bytes.shared(last, lastStart, bytes, start, Math.min(lastLength, rankLength));
            marks[i] = shared < groupLength
                    ? WindowColumns.STARTS_GROUP
                    : shared < rankLength ? WindowColumns.STARTS_RANK : WindowColumns.STARTS_NOTHING;
            last = bytes;
            lastStart = start;
            lastLength = rankLength;
        }
        previous.clear();
        previous.write(last, lastStart, lastLength);
        return marks;
    }
}
