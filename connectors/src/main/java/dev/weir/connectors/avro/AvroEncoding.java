package dev.weir.connectors.avro;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.values.convert.Casts;
import dev.weir.values.convert.JsonWriter;
import dev.weir.values.convert.Numbers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Converts a Weir schema to an Avro schema, and encodes values for it. Every field is nullable. */
final class AvroEncoding {
    static final String LOGICAL = "logicalType";

    /** The logical type that marks a string as holding JSON. Other programs read it as a plain string. */
    static final String JSON = "json";

    private AvroEncoding() {}

    /** @param fields the schema to convert, in which every decimal and timestamp has a fixed scale */
    static org.apache.avro.Schema schema(Schema fields) {
        return record(fields, new AtomicInteger());
    }

    private static org.apache.avro.Schema record(Schema fields, AtomicInteger records) {
        String name = "Record" + records.incrementAndGet();
        return org.apache.avro.Schema.createRecord(
                name,
                null,
                "weir",
                false,
                fields.fields().stream()
                        .map(field -> new org.apache.avro.Schema.Field(
                                field.name(), optional(field.type(), records), null, JsonProperties.NULL_VALUE))
                        .toList());
    }

    private static org.apache.avro.Schema optional(Type type, AtomicInteger records) {
        String unit = type.scale() == 9 ? "nanos" : "micros";
        org.apache.avro.Schema own = switch (Stored.isJson(type) ? Type.Kind.ANY : type.kind()) {
            case NULL, BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING, BYTES ->
                primitive(type.kind().name());
            case DECIMAL -> LogicalTypes.decimal(type.precision(), type.scale()).addToSchema(primitive("BYTES"));
            case ANY -> marked("STRING", JSON);
            case DATE -> marked("INT", "date");
            case TIME -> marked("LONG", "time-micros");
            case TIMESTAMP -> marked("LONG", "local-timestamp-" + unit);
            case TIMESTAMPTZ -> marked("LONG", "timestamp-" + unit);
            case ARRAY -> org.apache.avro.Schema.createArray(optional(type.element(), records));
            case MAP -> org.apache.avro.Schema.createMap(optional(type.element(), records));
            case RECORD -> record(type.members(), records);
        };
        return type.is(Type.Kind.NULL) ? own : org.apache.avro.Schema.createUnion(primitive("NULL"), own);
    }

    private static org.apache.avro.Schema primitive(String name) {
        return org.apache.avro.Schema.create(org.apache.avro.Schema.Type.valueOf(name));
    }

    private static org.apache.avro.Schema marked(String name, String logical) {
        org.apache.avro.Schema schema = primitive(name);
        schema.addProp(LOGICAL, logical);
        return schema;
    }

    static void write(@Nullable Object value, Type type, Encoder out) throws IOException {
        if (!type.is(Type.Kind.NULL)) {
            out.writeIndex(value == null ? 0 : 1);
        }
        if (value == null) {
            return;
        }
        switch (Stored.isJson(type) ? Type.Kind.ANY : type.kind()) {
            case NULL -> throw Casts.misfit(value, type);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case INT -> out.writeInt(Math.toIntExact((Long) value));
            case LONG -> out.writeLong((Long) value);
            case FLOAT -> out.writeFloat((Float) value);
            case DOUBLE -> out.writeDouble(Numbers.toDouble((Number) value));
            case DECIMAL ->
                out.writeBytes(Stored.scaled(value, type).unscaledValue().toByteArray());
            case STRING -> text((Text) value, out);
            case ANY -> text(JsonWriter.toText(value), out);
            case BYTES -> out.writeBytes((byte[]) value);
            case DATE -> out.writeInt(Stored.days(value));
            case TIME -> out.writeLong(Stored.count(value, 6));
            case TIMESTAMP, TIMESTAMPTZ -> out.writeLong(Stored.count(value, type.scale()));
            case ARRAY -> {
                out.writeArrayStart();
                out.setItemCount(((List<?>) value).size());
                for (Object element : (List<?>) value) {
                    out.startItem();
                    write(element, type.element(), out);
                }
                out.writeArrayEnd();
            }
            case MAP -> {
                out.writeMapStart();
                out.setItemCount(((Map<?, ?>) value).size());
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    out.startItem();
                    out.writeString(entry.getKey().toString());
                    write(entry.getValue(), type.element(), out);
                }
                out.writeMapEnd();
            }
            case RECORD -> {
                Map<?, ?> members = Stored.members(value, type);
                for (Field member : type.members().fields()) {
                    write(members.get(member.name()), member.type(), out);
                }
            }
        }
    }

    /** Writes a string without decoding it, since Avro encodes strings and byte arrays in the same way. */
    private static void text(Text text, Encoder out) throws IOException {
        out.writeBytes(text.bytes(), text.offset(), text.length());
    }
}
