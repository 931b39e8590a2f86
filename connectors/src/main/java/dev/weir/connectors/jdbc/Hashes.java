package dev.weir.connectors.jdbc;

import dev.weir.api.value.Text;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Numbers;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes of values. Marks store them, so what a value hashes to must never change. */
final class Hashes {
    private Hashes() {}

    /** Returns a value's hash. Equal numbers have the same hash, whatever their types and scales. */
    static long of(@Nullable Object value) {
        Text json = JsonWriter.toText(normalised(value));
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(json.bytes(), json.offset(), json.length());
            return ByteBuffer.wrap(digest.digest()).getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }

    private static @Nullable Object normalised(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            List<@Nullable Object> each = new ArrayList<>();
            elements.forEach(element -> each.add(normalised(element)));
            return each;
        } else if (value instanceof Number number && Numbers.isFinite(number)) {
            return Text.of("#" + Numbers.toDecimal(number).stripTrailingZeros());
        }
        return value;
    }
}
