package dev.weir.transforms.group;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.api.codec.RecordChunk;
import dev.weir.values.codec.ColumnEncoder;

/**
 * The two lengths that a window's shuffled value starts with: that of the part of its key which names the group, and that of the part
 * which gives the rank. They are noted while the key is written.
 */
final class KeyLengths implements ColumnEncoder {
    private final int[] groupEnds;
    private final int[] rankEnds;

    KeyLengths(int records) {
        groupEnds = new int[records];
        rankEnds = new int[records];
    }

    /** A column that writes nothing, and notes where each record has got to. */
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

    /** Where the group ends in each record of the chunk that was written last. */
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
     * What each record is the first of, as one of the marks of {@link WindowColumns}.
     *
     * @param previous the key of the record before the chunk, up to the end of its rank. It gets that of the chunk's last record
     * @param positions gets where each value goes on after its lengths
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
