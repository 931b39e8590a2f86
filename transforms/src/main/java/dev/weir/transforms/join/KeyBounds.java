package dev.weir.transforms.join;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.codec.Bytes;
import dev.weir.transforms.table.KeyTable;
import dev.weir.values.batch.FieldRange;
import dev.weir.values.codec.KeyCodec;
import org.jspecify.annotations.Nullable;

/** The least and the greatest key of a join's table. A block of the other input whose statistics lie outside them matches nothing. */
final class KeyBounds {
    private final ByteWriter least = new ByteWriter();
    private final ByteWriter most = new ByteWriter();
    private final ByteWriter key = new ByteWriter();
    private final boolean isEmpty;

    KeyBounds(KeyTable keys) {
        isEmpty = keys.size() == 0;
        for (int number = 0; number < keys.size(); number++) {
            key.clear();
            keys.copyKey(number, key);
            if (number == 0 || order(least) < 0) {
                least.clear();
                least.write(key);
            }
            if (number == 0 || order(most) > 0) {
                most.clear();
                most.write(key);
            }
        }
    }

    /**
     * Whether no key in the table can match a value in the range.
     *
     * @param range the range of the first key column of the other input. Both its bounds must be known
     */
    boolean rulesOut(FieldRange range) {
        return isEmpty || order(range.most(), least) < 0 || order(range.least(), most) > 0;
    }

    private int order(@Nullable Object value, ByteWriter bound) {
        key.clear();
        KeyCodec.write(value, false, key);
        return order(bound);
    }

    /** Compares {@link #key}, which holds the first part of a key, with a bound. It counts as equal to a bound that starts with it. */
    private int order(ByteWriter bound) {
        int length = Math.min(key.size(), bound.size());
        int shared = Bytes.shared(key.array(), 0, bound.array(), 0, length);
        return shared == length ? 0 : Byte.compareUnsigned(key.array()[shared], bound.array()[shared]);
    }
}
