package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.api.BadRecordException;
import dev.weir.api.Limits;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.parquet.variant.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Puts a VARIANT back together. At each level a writer may have shredded it into a {@code typed_value} of ordinary columns,
 * and left what does not fit them encoded in {@code value}. An object may be partly in each.
 */
final class Variants {
    private static final String ENCODED = "value";
    private static final String SHREDDED = "typed_value";

    private Variants() {}

    /** @param group the VARIANT's fields, read as those of any record */
    static @Nullable Object value(Map<?, ?> group) {
        return whole(group, (byte[]) requireNonNull(group.get("metadata")), 0);
    }

    private static @Nullable Object whole(Map<?, ?> parts, byte[] names, int depth) {
        Object rest = parts.get(ENCODED) instanceof byte[] bytes ? decode(new Variant(bytes, names), depth) : null;
        Object shredded = parts.get(SHREDDED);
        if (shredded instanceof List<?> elements) {
            return elements.stream()
                    .map(element -> element == null ? null : whole((Map<?, ?>) element, names, depth + 1))
                    .toList();
        } else if (shredded instanceof Map<?, ?> fields) {
            // Sort the members by name, so that the result does not depend on how a writer shredded the value.
            Map<String, @Nullable Object> members = new TreeMap<>();
            if (rest != null) {
                ((Map<?, ?>) rest).forEach((name, member) -> members.put(name.toString(), member));
            }
            fields.forEach((name, field) -> {
                if (field instanceof Map<?, ?> member
                        && (member.get(ENCODED) != null || member.get(SHREDDED) != null)) {
                    members.put(name.toString(), whole(member, names, depth + 1));
                }
            });
            return members;
        }
        return shredded == null ? rest : shredded;
    }

    private static @Nullable Object decode(Variant variant, int depth) {
        if (depth > Limits.NESTING) {
            throw new BadRecordException("type", "a variant is nested past the limit of " + Limits.NESTING + " levels");
        }
        return switch (variant.getType()) {
            case NULL -> null;
            case BOOLEAN -> variant.getBoolean();
            case BYTE, SHORT, INT, LONG -> variant.getLong();
            case FLOAT -> variant.getFloat();
            case DOUBLE -> variant.getDouble();
            case DECIMAL4, DECIMAL8, DECIMAL16 -> Stored.decimal(variant.getDecimal());
            case STRING -> Text.of(variant.getString());
            case UUID -> Text.of(variant.getUUID().toString());
            case BINARY -> {
                ByteBuffer buffer = variant.getBinary();
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                yield bytes;
            }
            case DATE -> LocalDate.ofEpochDay(variant.getInt());
            case TIME -> Stored.time(variant.getLong(), 6);
            case TIMESTAMP_TZ -> Stored.moment(variant.getLong(), 6, true);
            case TIMESTAMP_NTZ -> Stored.moment(variant.getLong(), 6, false);
            case TIMESTAMP_NANOS_TZ -> Stored.moment(variant.getLong(), 9, true);
            case TIMESTAMP_NANOS_NTZ -> Stored.moment(variant.getLong(), 9, false);
            case ARRAY ->
                IntStream.range(0, variant.numArrayElements())
                        .mapToObj(i -> decode(variant.getElementAtIndex(i), depth + 1))
                        .toList();
            case OBJECT -> {
                Map<String, @Nullable Object> members = new TreeMap<>();
                for (int i = 0; i < variant.numObjectElements(); i++) {
                    Variant.ObjectField field = variant.getFieldAtIndex(i);
                    Stored.put(members, Text.of(field.key), decode(field.value, depth + 1));
                }
                yield members;
            }
        };
    }
}
