package dev.weir.transforms.group;

import dev.weir.api.codec.ByteReader;
import dev.weir.api.codec.ByteWriter;
import dev.weir.api.schema.Type;
import dev.weir.expressions.eval.Node;
import dev.weir.expressions.eval.Operation;
import dev.weir.values.codec.KeyCodec;
import dev.weir.values.codec.ValueCodec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes sort keys followed by a value, as bytes that compare in the order of the keys. The operands are the keys and then the value. The
 * last four bytes hold the encoded length of the keys.
 *
 * @param descending whether each key sorts in descending order
 * @param skipsNulls whether a null value gives a null result, which measures ignore
 */
record Packed(List<Boolean> descending, boolean skipsNulls) implements Operation {

    private static final int LENGTH_BYTES = 4;

    @Override
    public Type type() {
        return Type.BYTES;
    }

    @Override
    public boolean canFail(List<Node> operands) {
        return false;
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
        Object value = arguments[descending.size()];
        if (value == null && skipsNulls) {
            return null;
        }
        ByteWriter out = new ByteWriter();
        for (int i = 0; i < descending.size(); i++) {
            KeyCodec.write(arguments[i], descending.get(i), out);
        }
        int length = out.size();
        ValueCodec.write(value, out);
        out.writeFixed(length, LENGTH_BYTES);
        return out.toByteArray();
    }

    private static int keyLength(byte[] packed) {
        return (int) new ByteReader()
                .reset(packed, packed.length - LENGTH_BYTES, packed.length)
                .readFixed(LENGTH_BYTES);
    }

    static @Nullable Object valueOf(byte[] packed) {
        return ValueCodec.read(new ByteReader().reset(packed, keyLength(packed), packed.length));
    }

    static boolean haveEqualKeys(byte[] first, byte[] second) {
        return Arrays.equals(first, 0, keyLength(first), second, 0, keyLength(second));
    }

    /** Extracts the value from the bytes that {@link Packed} made. */
    record Unpacked(Type type) implements Operation {

        @Override
        public boolean canFail(List<Node> operands) {
            return false;
        }

        @Override
        public @Nullable Object apply(@Nullable Object[] arguments) {
            return arguments[0] instanceof byte[] packed ? valueOf(packed) : null;
        }
    }
}
