package dev.weir.transforms.join;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Shape;
import dev.weir.transforms.table.KeyTable;
import dev.weir.values.batch.Batch;
import dev.weir.values.codec.RecordChunk;
import dev.weir.values.codec.RowCodec;
import java.io.IOException;
import java.util.Arrays;

/** One side of a join, held in memory as encoded rows. Rows are numbered as they are added, and rows with the same key form a chain. */
final class JoinTable {
    /** The end of a chain. */
    static final int NONE = -1;

    private final HashJoin join;
    private final int input;
    private final KeyTable keys = new KeyTable();
    private final ByteWriter rows = new ByteWriter();
    private final ByteReader reader = new ByteReader();

    /** For each key, the row that was added last, which is the head of its chain. */
    private int[] heads = new int[16];

    /** For each row, where its bytes start and the next row in its chain, side by side. One more start marks the end of the last. */
    private int[] links = new int[32];

    private int size;

    JoinTable(HashJoin join, int input) {
        this.join = join;
        this.input = input;
    }

    int input() {
        return input;
    }

    KeyTable keys() {
        return keys;
    }

    int size() {
        return size;
    }

    long bytes() {
        return keys.bytes() + rows.array().length + 4L * (heads.length + links.length);
    }

    void addAll(RecordChunk records) {
        int keyCount = keys.size();
        int[] numbers = new int[records.size()];
        keys.lookUpAll(records, true, numbers, 0);
        for (int record = 0; record < records.size(); record++) {
            boolean isNewKey = numbers[record] == keyCount;
            add(numbers[record], isNewKey, records.value(record));
            keyCount += isNewKey ? 1 : 0;
        }
    }

    private void add(int number, boolean isNewKey, ByteReader value) {
        if (number == heads.length) {
            heads = Arrays.copyOf(heads, number * 2);
        }
        if (isNewKey || takesAnother(number, value)) {
            if (2 * size + 2 == links.length) {
                links = Arrays.copyOf(links, links.length * 2);
            }
            rows.write(value.array(), value.position(), value.remaining());
            links[2 * size + 1] = isNewKey ? NONE : heads[number];
            heads[number] = size++;
            links[2 * size] = rows.size();
        }
    }

    /**
     * Whether to store another row for a key that is already in the table. A semi or anti join without a condition needs only one row for
     * each key. A lookup stores a second row only if it differs from the first, to show that the key is ambiguous.
     */
    private boolean takesAnother(int key, ByteReader value) {
        return join.lookup() ? next(heads[key]) == NONE && row(heads[key]).compareRest(value) != 0 : join.formsPairs();
    }

    /** The number of each record's key, or -1. The empty key stands for null, and matches nothing. */
    int[] findAll(RecordChunk records) {
        int[] numbers = new int[records.size()];
        keys.lookUpAll(records, false, numbers, 0);
        for (int record = 0; record < records.size(); record++) {
            numbers[record] = records.keyLength(record) == 0 ? -1 : numbers[record];
        }
        return numbers;
    }

    /** The first row in a key's chain. */
    int first(int key) {
        return heads[key];
    }

    /** The row after this one in its chain, or {@link #NONE}. */
    int next(int row) {
        return links[2 * row + 1];
    }

    int length(int row) {
        return links[2 * row + 2] - links[2 * row];
    }

    /** Decodes some rows. The batch shares the table's bytes, which are only ever added to. */
    Batch decode(RowCodec codec, Shape shape, int[] numbers, int count) {
        int[] positions = new int[count];
        for (int i = 0; i < count; i++) {
            positions[i] = links[2 * numbers[i]];
        }
        return codec.read(shape, rows.array(), positions, count);
    }

    /** Returns a reader of a row's bytes. The reader is reused, so it is valid only until the next call. */
    ByteReader row(int row) {
        return reader.reset(rows.array(), links[2 * row], links[2 * row + 2]);
    }

    /** Writes every row, with its key, to {@code out}. It is used when the table has outgrown its memory. */
    void spill(Spill out) throws IOException {
        ByteWriter key = new ByteWriter();
        for (int number = 0; number < keys.size(); number++) {
            key.clear();
            keys.copyKey(number, key);
            for (int row = first(number); row != NONE; row = next(row)) {
                out.add(input, ByteReader.of(key), row(row));
            }
        }
    }

    /** Takes spilled rows. */
    interface Spill {
        void add(int input, ByteReader key, ByteReader value) throws IOException;
    }
}
