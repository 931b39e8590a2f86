package dev.weir.transforms.table;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.RawJson;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.RowCodec;
import dev.weir.values.codec.ValueCodec;

/** Compares records that a {@link RowCodec} wrote, by the values of their fields. Each thread needs one of its own. */
public final class FieldOrder {
    private final ByteWriter key = new ByteWriter();
    private final ByteWriter otherKey = new ByteWriter();

    /** Compares at most the first {@code fields} fields of two records, and moves both readers past the fields that it compares. */
    public int compare(ByteReader row, ByteReader other, int fields) {
        RowCodec.skipMetadata(row);
        RowCodec.skipMetadata(other);
        int order = 0;
        for (int i = 0; order == 0 && i < fields && row.remaining() > 0; i++) {
            order = nextKey(row, key).compareTo(nextKey(other, otherKey));
        }
        return order;
    }

    private static ByteWriter nextKey(ByteReader row, ByteWriter into) {
        into.clear();
        Object content = ValueCodec.read(row);
        try {
            KeyCodec.write(RawJson.resolve(content), false, into);
        } catch (BadRecordException tooLarge) {
            // JSON that cannot be parsed is only passed through, so break the tie on its text instead of rejecting the
            // record.
            KeyCodec.write(((RawJson) requireNonNull(content)).json(), false, into);
        }
        return into;
    }
}
