package dev.weir.lake.table;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.Moments;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's columns in one of its files, and converts the file's values where the table's types have changed or the format has none
 * for them.
 *
 * @param ids the file's field ids, as {@link dev.weir.connectors.typed.TypedFormat.Reader#fieldIds} gives them
 * @param zone the time zone for converting an instant in the file to a local time in the table
 */
record ColumnMapping(Map<List<String>, Integer> ids, ZoneId zone) {
    /** Converts a non-null value from the file to the table's type. */
    interface Conversion {
        @Nullable
        Object apply(Object value);

        default @Nullable Object applyToNullable(@Nullable Object value) {
            return value == null ? null : apply(value);
        }
    }

    /**
     * The position of a column among some of the file's fields, or -1.
     *
     * @param path the names that lead to those fields
     */
    int find(TableColumn column, Schema fields, List<String> path) {
        if (column.id() != TableColumn.NO_ID && !ids.isEmpty()) {
            return IntStream.range(0, fields.size())
                    .filter(slot ->
                            ids.getOrDefault(under(path, fields.field(slot).name()), TableColumn.NO_ID) == column.id())
                    .findFirst()
                    .orElse(-1);
        }
        return column.storedNames().stream()
                .mapToInt(fields::find)
                .filter(slot -> slot >= 0)
                .findFirst()
                .orElse(-1);
    }

    private static List<String> under(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    /** Returns the conversion from a file's type to a column's type, or null if the values need none. */
    @Nullable
    Conversion conversion(Type stored, TableColumn column, List<String> path) {
        Type wanted = column.type();
        if (stored.is(Type.Kind.NULL) || wanted.is(Type.Kind.ANY)) {
            return null;
        } else if (wanted.is(Type.Kind.RECORD) && stored.is(Type.Kind.RECORD)) {
            return ofRecord(stored.members(), column, path);
        } else if (wanted.is(Type.Kind.ARRAY) && stored.is(Type.Kind.ARRAY)) {
            Conversion element = conversion(stored.element(), column.members().get(0), under(path, "element"));
            return element == null
                    ? null
                    : list -> ((List<?>) list)
                            .stream().map(element::applyToNullable).toList();
        } else if (wanted.is(Type.Kind.MAP) && (stored.is(Type.Kind.MAP) || stored.is(Type.Kind.ARRAY))) {
            return ofMap(stored, column.members().get(0), path);
        }
        return ofScalar(stored, wanted, column.storedType().equals(TableColumn.UUID));
    }

    private @Nullable Conversion ofRecord(Schema stored, TableColumn column, List<String> path) {
        Map<String, Function<Map<?, ?>, @Nullable Object>> members = new LinkedHashMap<>();
        boolean isSame = stored.size() == column.members().size();
        for (TableColumn member : column.members()) {
            int slot = find(member, stored, path);
            if (slot < 0) {
                isSame = false;
                members.put(member.name(), record -> member.initial());
                continue;
            }
            String name = stored.field(slot).name();
            Conversion own = conversion(stored.field(slot).type(), member, under(path, name));
            isSame &= own == null && slot == members.size() && name.equals(member.name());
            members.put(
                    member.name(), record -> own == null ? record.get(name) : own.applyToNullable(record.get(name)));
        }
        return isSame
                ? null
                : record -> {
                    Map<String, @Nullable Object> converted = new LinkedHashMap<>();
                    members.forEach((name, member) -> converted.put(name, member.apply((Map<?, ?>) record)));
                    return converted;
                };
    }

    /**
     * Returns the conversion for a map, or null if it needs none. Avro stores a map whose keys are not text as an array of key-value
     * records.
     */
    private @Nullable Conversion ofMap(Type stored, TableColumn value, List<String> path) {
        boolean isArray = stored.is(Type.Kind.ARRAY);
        Conversion each = isArray
                ? conversion(stored.element().members().field(1).type(), value, under(under(path, "element"), "value"))
                : conversion(stored.element(), value, under(path, "value"));
        return each == null && !isArray
                ? null
                : entries -> {
                    Map<String, @Nullable Object> map = new LinkedHashMap<>();
                    BiConsumer<@Nullable Object, @Nullable Object> add =
                            (key, member) -> Stored.put(map, key, each == null ? member : each.applyToNullable(member));
                    if (isArray) {
                        ((List<?>) entries)
                                .forEach(entry ->
                                        add.accept(((Map<?, ?>) entry).get("key"), ((Map<?, ?>) entry).get("value")));
                    } else {
                        ((Map<?, ?>) entries).forEach(add);
                    }
                    return map;
                };
    }

    private @Nullable Conversion ofScalar(Type stored, Type wanted, boolean isUuid) {
        if (holdsAll(wanted, stored)) {
            return null;
        } else if (stored.is(Type.Kind.FLOAT) && wanted.is(Type.Kind.DOUBLE)) {
            return value -> ((Number) value).doubleValue();
        } else if (stored.is(Type.Kind.LONG) && wanted.is(Type.Kind.TIME)) {
            return value -> Stored.time((Long) value, 6);
        } else if (stored.is(Type.Kind.BYTES) && isUuid) {
            return value -> {
                ByteBuffer halves = ByteBuffer.wrap((byte[]) value);
                return Text.of(new UUID(halves.getLong(), halves.getLong()).toString());
            };
        } else if (stored.is(Type.Kind.BYTES) && wanted.is(Type.Kind.STRING)) {
            return value -> Stored.text((byte[]) value, 0, ((byte[]) value).length);
        } else if (stored.is(Type.Kind.TIMESTAMPTZ) && wanted.is(Type.Kind.TIMESTAMP)) {
            return value -> Moments.local(value, zone);
        } else if (stored.is(Type.Kind.TIMESTAMP) && wanted.is(Type.Kind.TIMESTAMPTZ)) {
            return value -> Moments.instant(value, ZoneOffset.UTC);
        }
        return value -> Casts.EXACT.cast(value, wanted, zone);
    }

    /** Whether every value of one scalar type is a value of another as it is. */
    static boolean holdsAll(Type wider, Type type) {
        if (wider.is(Type.Kind.DECIMAL) && type.is(Type.Kind.DECIMAL)) {
            return type.scale() == wider.scale() && type.precision() <= wider.precision();
        }
        return type.kind() == wider.kind() || (type.is(Type.Kind.INT) && wider.is(Type.Kind.LONG));
    }
}
