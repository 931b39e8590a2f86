package dev.weir.connectors.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.Stored;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.jspecify.annotations.Nullable;

/**
 * How one field of a Parquet schema is read.
 *
 * @param element the type of each of the field's values
 * @param repeated whether a record may have any number of values, which then make an array
 * @param converter creates a Parquet converter that passes each value to the given consumer
 */
record Decoding(Type element, boolean repeated, Function<Consumer<@Nullable Object>, Converter> converter) {
    static Decoding of(org.apache.parquet.schema.Type field, Calendars calendars) {
        boolean repeated = field.isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED);
        if (field.isPrimitive()) {
            Primitive primitive = Primitive.of(field.asPrimitiveType(), calendars);
            return new Decoding(
                    primitive.type(),
                    repeated,
                    out -> primitive.converter(field.asPrimitiveType().getPrimitiveTypeName(), out));
        }
        Decoding single = nested(field.asGroupType(), calendars);
        return new Decoding(single.element, repeated, single.converter);
    }

    private static Decoding nested(GroupType group, Calendars calendars) {
        LogicalTypeAnnotation logical = group.getLogicalTypeAnnotation();
        boolean wrapsRepeated = group.getFieldCount() == 1
                && group.getType(0).isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED);
        if (wrapsRepeated && logical instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
            return list(group, calendars);
        } else if (wrapsRepeated
                && (logical instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
                        || logical instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation)) {
            return map(group.getType(0).asGroupType(), calendars);
        } else if (logical instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation) {
            Decoding parts = record(group, calendars);
            return new Decoding(
                    Type.ANY,
                    false,
                    out -> parts.converter.apply(
                            fields -> out.accept(Variants.value((Map<?, ?>) requireNonNull(fields)))));
        }
        return record(group, calendars);
    }

    static List<Decoding> fields(GroupType group, Calendars calendars) {
        return group.getFields().stream().map(field -> of(field, calendars)).toList();
    }

    Type type() {
        return repeated ? Type.array(element) : element;
    }

    static Schema schema(GroupType group, List<Decoding> fields) {
        return new Schema(
                IntStream.range(0, fields.size())
                        .mapToObj(i ->
                                new Field(group.getFieldName(i), fields.get(i).type()))
                        .toList(),
                Schema.Extent.CLOSED);
    }

    /**
     * Returns a converter that stores the field at {@code position} in the current record's values, or appends it to the list there if the
     * field is repeated.
     */
    @SuppressWarnings("unchecked")
    Converter field(Supplier<@Nullable Object[]> values, int position) {
        return converter.apply(
                !repeated
                        ? value -> values.get()[position] = value
                        : value -> ((List<@Nullable Object>) requireNonNull(values.get()[position])).add(value));
    }

    static GroupConverter group(List<Converter> children, Runnable start, Runnable end) {
        return new GroupConverter() {
            @Override
            public Converter getConverter(int field) {
                return children.get(field);
            }

            @Override
            public void start() {
                start.run();
            }

            @Override
            public void end() {
                end.run();
            }
        };
    }

    /** Returns a decoding that collects a group's fields into an array, and converts that to one value with {@code finish}. */
    private static Decoding gather(
            Type type, List<Decoding> fields, Function<@Nullable Object[], @Nullable Object> finish) {
        return new Decoding(type, false, out -> {
            @Nullable Object[] values = new Object[fields.size()];
            return group(
                    IntStream.range(0, values.length)
                            .mapToObj(i -> fields.get(i).field(() -> values, i))
                            .toList(),
                    () -> Arrays.setAll(values, i -> fields.get(i).repeated() ? new ArrayList<>() : null),
                    () -> out.accept(finish.apply(values)));
        });
    }

    private static Decoding record(GroupType group, Calendars calendars) {
        List<Decoding> fields = fields(group, calendars);
        Schema schema = schema(group, fields);
        return gather(Type.record(schema), fields, values -> {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (int i = 0; i < values.length; i++) {
                members.put(schema.field(i).name(), values[i]);
            }
            return members;
        });
    }

    /**
     * Whether a list's repeated field is itself the element, as in the two-level lists of older writers. It follows Parquet's
     * backward-compatibility rules.
     */
    static boolean isElement(GroupType list) {
        org.apache.parquet.schema.Type inner = list.getType(0);
        return inner.isPrimitive()
                || inner.asGroupType().getFieldCount() > 1
                || inner.asGroupType().getType(0).isRepetition(org.apache.parquet.schema.Type.Repetition.REPEATED)
                || inner.getName().equals("array")
                || inner.getName().equals(list.getName() + "_tuple");
    }

    private static Decoding list(GroupType list, Calendars calendars) {
        org.apache.parquet.schema.Type inner = list.getType(0);
        Decoding elements;
        if (isElement(list)) {
            elements = of(inner, calendars);
        } else {
            Decoding element = of(inner.asGroupType().getType(0), calendars);
            elements = new Decoding(
                    element.type(), true, gather(element.type(), List.of(element), values -> values[0]).converter);
        }
        return gather(elements.type(), List.of(elements), values -> values[0]);
    }

    /** Returns the decoding of a map. If a key is repeated its last value wins, as the Parquet specification says. */
    private static Decoding map(GroupType entry, Calendars calendars) {
        List<Decoding> fields = fields(entry, calendars);
        Type type = Type.map(fields.size() > 1 ? fields.get(1).type() : Type.NULL);
        Decoding entries = new Decoding(type, true, gather(type, fields, values -> Arrays.copyOf(values, 2)).converter);
        return gather(type, List.of(entries), values -> {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            ((List<?>) requireNonNull(values[0]))
                    .forEach(pair -> map.put(Stored.key(((Object[]) pair)[0]), ((Object[]) pair)[1]));
            return map;
        });
    }
}
