package dev.weir.transforms.python;

import dev.weir.api.schema.Type;
import dev.weir.api.value.RawJson;
import dev.weir.api.value.Text;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.TextWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts values to and from the JSON that {@code worker.py} reads and writes. A JSON array in it is a tagged value: a letter that names
 * the kind, followed by the value.
 */
final class Wire {
    private static final Map<String, Type> KINDS = Map.of(
            "n",
            Type.DECIMAL,
            "f",
            Type.DOUBLE,
            "b",
            Type.BYTES,
            "d",
            Type.DATE,
            "t",
            Type.TIME,
            "m",
            Type.TIMESTAMP,
            "z",
            Type.TIMESTAMPTZ);

    private Wire() {}

    static @Nullable Object encode(@Nullable Object value) {
        if (value == null || value instanceof Text || value instanceof Long || value instanceof Boolean) {
            return value;
        } else if (value instanceof Map<?, ?> members) {
            return each(members, Wire::encode);
        } else if (value instanceof List<?> items) {
            return List.of(Text.of("a"), items.stream().map(Wire::encode).toList());
        }
        String kind = value instanceof BigDecimal
                ? "n"
                : value instanceof Number
                        ? "f"
                        : value instanceof byte[]
                                ? "b"
                                : value instanceof LocalDate ? "d" : value instanceof LocalTime ? "t" : "m";
        return List.of(Text.of(kind), TextWriter.toText(value));
    }

    /**
     * @throws BadRecordException if a tagged value cannot be converted to the Weir type of its tag
     */
    static @Nullable Object decode(@Nullable Object value) {
        if (value instanceof Map<?, ?> members) {
            return each(members, Wire::decode);
        } else if (value instanceof List<?> tagged) {
            return tagged.get(1) instanceof List<?> items
                    ? items.stream().map(Wire::decode).toList()
                    : Casts.EXACT.cast(
                            tagged.get(1),
                            Objects.requireNonNull(KINDS.get(tagged.get(0).toString())),
                            ZoneOffset.UTC);
        }
        return value;
    }

    private static Map<Object, @Nullable Object> each(Map<?, ?> members, UnaryOperator<@Nullable Object> change) {
        Map<Object, @Nullable Object> changed = new LinkedHashMap<>();
        members.forEach((key, member) -> changed.put(key, change.apply(RawJson.resolve(member))));
        return changed;
    }
}
