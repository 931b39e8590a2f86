package dev.weir.values.codec;

import dev.weir.api.codec.ByteWriter;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Numbers;
import java.time.LocalDate;
import java.time.LocalDateTime;

/** Compares values. */
public final class ValueOrder {
    private ValueOrder() {}

    /**
     * Orders two values as {@link KeyCodec} does: by value, and values of different kinds by kind.
     */
    public static int compare(Object left, Object right) {
        if (left instanceof Number a && right instanceof Number b) {
            return Numbers.compare(a, b);
        } else if (left instanceof Text a && right instanceof Text b) {
            return a.compareTo(b);
        } else if (left instanceof LocalDate a && right instanceof LocalDate b) {
            return a.compareTo(b);
        } else if (left instanceof LocalDateTime a && right instanceof LocalDateTime b) {
            return a.compareTo(b);
        }
        ByteWriter a = new ByteWriter();
        ByteWriter b = new ByteWriter();
        KeyCodec.write(left, false, a);
        KeyCodec.write(right, false, b);
        return a.compareTo(b);
    }
}
