package dev.weir.connectors.hbase;

import dev.weir.api.BadRecordException;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonValues;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Numbers;
import dev.weir.values.convert.TextWriter;
import java.time.ZoneId;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** How values are encoded in HBase's row keys and cells. */
public enum Encoding {
    /** Values are stored as their text, in UTF-8. */
    TEXT,
    /** Numbers and booleans are stored as HBase's own {@code Bytes} writes them, and other values as text. */
    BINARY;

    byte[] encode(Object value, Type type) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        return switch (this == BINARY ? type.kind() : Type.Kind.STRING) {
            case BOOLEAN -> Bytes.toBytes((Boolean) value);
            case INT -> Bytes.toBytes(Math.toIntExact((Long) value));
            case LONG -> Bytes.toBytes((long) (Long) value);
            case FLOAT -> Bytes.toBytes((float) (Float) value);
            case DOUBLE -> Bytes.toBytes(Numbers.toDouble((Number) value));
            case DECIMAL -> Bytes.toBytes(Numbers.toDecimal((Number) value));
            default ->
                (type.is(Type.Kind.ANY) ? JsonWriter.toText(value) : TextWriter.toText(value))
                        .compact()
                        .bytes();
        };
    }

    /** @throws BadRecordException if the bytes are not a valid value of the type */
    @Nullable
    Object decode(byte[] bytes, Type type, ZoneId zone) {
        if (type.is(Type.Kind.BYTES)) {
            return bytes;
        } else if (bytes.length == 0 && !type.is(Type.Kind.STRING)) {
            return null;
        } else if (this == TEXT || !(type.isNumber() || type.is(Type.Kind.BOOLEAN))) {
            Text text = Stored.text(bytes, 0, bytes.length);
            return type.is(Type.Kind.ANY) ? JsonValues.parse(text) : Casts.EXACT.cast(text, type, zone);
        }
        int width = type.is(Type.Kind.BOOLEAN) ? 1 : type.is(Type.Kind.INT) || type.is(Type.Kind.FLOAT) ? 4 : 8;
        if (type.is(Type.Kind.DECIMAL) ? bytes.length <= Integer.BYTES : bytes.length != width) {
            throw new BadRecordException("cast", "\"" + Bytes.toStringBinary(bytes) + "\" is not a binary " + type);
        }
        return switch (type.kind()) {
            case BOOLEAN -> Bytes.toBoolean(bytes);
            case INT -> (long) Bytes.toInt(bytes);
            case LONG -> Bytes.toLong(bytes);
            case FLOAT -> Bytes.toFloat(bytes);
            case DOUBLE -> Bytes.toDouble(bytes);
            default -> Casts.EXACT.cast(Numbers.faithful(Bytes.toBigDecimal(bytes)), type, zone);
        };
    }
}
