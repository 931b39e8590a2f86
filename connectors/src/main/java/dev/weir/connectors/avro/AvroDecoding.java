package dev.weir.connectors.avro;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Calendars;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.JsonValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Converts Avro's types and values to Weir's. */
final class AvroDecoding {
    private AvroDecoding() {}

    /**
     * Returns a reader that leaves all strings as bytes, whatever class the schema asks for. The Avro library would otherwise silently
     * replace bytes that are not UTF-8.
     */
    static GenericDatumReader<Object> reader() {
        // Avro's fast reader is turned off because it would not call the overridden method below.
        return new GenericDatumReader<>(null, null, new GenericData().setFastReaderEnabled(false)) {
            @Override
            protected Class<?> findStringClass(org.apache.avro.Schema schema) {
                return CharSequence.class;
            }
        };
    }

    private static Text text(Object datum) {
        return datum instanceof Utf8 bytes
                ? Stored.text(bytes.getBytes(), 0, bytes.getByteLength())
                : Text.of(datum.toString());
    }

    static String logical(org.apache.avro.Schema schema) {
        return Objects.toString(schema.getProp(AvroEncoding.LOGICAL), "");
    }

    /**
     * Returns the Weir type for an Avro schema.
     *
     * @param within the full names of the enclosing records. A recursive record gets the type {@code any} where it contains itself
     */
    static Type type(org.apache.avro.Schema schema, Set<String> within) {
        String logical = logical(schema);
        return switch (schema.getType()) {
            case NULL -> Type.NULL;
            case BOOLEAN -> Type.BOOLEAN;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case INT -> logical.equals("date") ? Type.DATE : logical.equals("time-millis") ? Type.TIME : Type.INT;
            case LONG ->
                logical.equals("time-micros")
                        ? Type.TIME
                        : digits(logical) == 0
                                ? Type.LONG
                                : logical.startsWith("local") ? Type.TIMESTAMP : Type.TIMESTAMPTZ;
            case STRING, ENUM -> logical.equals(AvroEncoding.JSON) ? Type.ANY : Type.STRING;
            case BYTES, FIXED ->
                schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                        ? Stored.decimalType(decimal.getPrecision(), decimal.getScale())
                        : Type.BYTES;
            case ARRAY -> Type.array(type(schema.getElementType(), within));
            case MAP -> Type.map(type(schema.getValueType(), within));
            case UNION -> {
                List<org.apache.avro.Schema> some = schema.getTypes().stream()
                        .filter(each -> each.getType() != org.apache.avro.Schema.Type.NULL)
                        .toList();
                yield some.isEmpty() ? Type.NULL : some.size() == 1 ? type(some.get(0), within) : Type.ANY;
            }
            case RECORD -> {
                Set<String> deeper = new HashSet<>(within);
                yield !deeper.add(schema.getFullName())
                        ? Type.ANY
                        : Type.record(new Schema(
                                schema.getFields().stream()
                                        .map(field -> new Field(field.name(), type(field.schema(), deeper)))
                                        .toList(),
                                Schema.Extent.CLOSED));
            }
        };
    }

    /** Returns the number of fractional-second digits of a logical timestamp type, or 0 for any other type. */
    private static int digits(String logical) {
        return switch (logical) {
            case "timestamp-millis", "local-timestamp-millis" -> 3;
            case "timestamp-micros", "local-timestamp-micros" -> 6;
            case "timestamp-nanos", "local-timestamp-nanos" -> 9;
            default -> 0;
        };
    }

    static @Nullable Object value(@Nullable Object datum, org.apache.avro.Schema schema, Calendars calendars) {
        if (datum == null) {
            return null;
        }
        return switch (schema.getType()) {
            case NULL, BOOLEAN, FLOAT, DOUBLE -> datum;
            case INT, LONG ->
                whole(
                        ((Number) datum).longValue(),
                        schema.getType() == org.apache.avro.Schema.Type.LONG,
                        logical(schema),
                        calendars);
            case STRING, ENUM -> {
                Text text = text(datum);
                yield logical(schema).equals(AvroEncoding.JSON) ? JsonValues.parse(text) : text;
            }
            case BYTES, FIXED -> {
                byte[] bytes = datum instanceof ByteBuffer buffer
                        ? Arrays.copyOfRange(
                                buffer.array(),
                                buffer.arrayOffset() + buffer.position(),
                                buffer.arrayOffset() + buffer.limit())
                        : ((GenericFixed) datum).bytes();
                yield schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                        ? Stored.decimal(new BigDecimal(new BigInteger(bytes), decimal.getScale()))
                        : bytes;
            }
            case ARRAY ->
                ((Collection<?>) datum)
                        .stream()
                                .map(element -> value(element, schema.getElementType(), calendars))
                                .toList();
            case MAP -> {
                // Sort the keys, since the Avro library's map does not keep the file's order.
                Map<String, @Nullable Object> map = new TreeMap<>();
                ((Map<?, ?>) datum)
                        .forEach((key, member) ->
                                map.put(text(key).toString(), value(member, schema.getValueType(), calendars)));
                yield map;
            }
            case UNION -> value(datum, schema.getTypes().get(GenericData.get().resolveUnion(schema, datum)), calendars);
            case RECORD -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                schema.getFields()
                        .forEach(field -> members.put(
                                field.name(),
                                value(((GenericRecord) datum).get(field.name()), field.schema(), calendars)));
                yield members;
            }
        };
    }

    private static Object whole(long number, boolean wide, String logical, Calendars calendars) {
        if (wide) {
            return logical.equals("time-micros")
                    ? Stored.time(number, 6)
                    : digits(logical) == 0
                            ? (Object) number
                            : calendars.moment(number, digits(logical), !logical.startsWith("local"));
        }
        return logical.equals("date")
                ? calendars.date(number)
                : logical.equals("time-millis") ? Stored.time(number, 3) : (Object) number;
    }

    /**
     * Adds the id of each field under this schema to {@code ids}. See {@link dev.weir.connectors.typed.TypedFormat.Reader#fieldIds}.
     *
     * @param within the full names of the enclosing records, which stop the walk at a recursive record
     */
    static void collectIds(
            org.apache.avro.Schema schema, List<String> path, Set<String> within, Map<List<String>, Integer> ids) {
        Function<String, List<String>> under =
                name -> Stream.concat(path.stream(), Stream.of(name)).toList();
        switch (schema.getType()) {
            case UNION -> schema.getTypes().forEach(each -> collectIds(each, path, within, ids));
            case ARRAY -> collectIds(schema.getElementType(), under.apply("element"), within, ids);
            case MAP -> collectIds(schema.getValueType(), under.apply("value"), within, ids);
            case RECORD -> {
                Set<String> deeper = new HashSet<>(within);
                for (org.apache.avro.Schema.Field field : deeper.add(schema.getFullName())
                        ? schema.getFields()
                        : List.<org.apache.avro.Schema.Field>of()) {
                    if (field.getObjectProp("field-id") instanceof Integer id) {
                        ids.put(under.apply(field.name()), id);
                    }
                    collectIds(field.schema(), under.apply(field.name()), deeper, ids);
                }
            }
            default -> {}
        }
    }
}
