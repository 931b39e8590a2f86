package dev.weir.connectors.parquet;

import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.typed.Stored;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** Converts a Weir schema to a Parquet schema. Every field is optional. */
final class ParquetLayout {
    private ParquetLayout() {}

    /** @param schema the schema to convert, in which every decimal, time and timestamp has a fixed scale */
    static MessageType of(Schema schema) {
        return new MessageType("record", columns(schema));
    }

    private static List<org.apache.parquet.schema.Type> columns(Schema fields) {
        return fields.fields().stream()
                .map(field -> column(field.name(), field.type()))
                .toList();
    }

    private static org.apache.parquet.schema.Type column(String name, Type type) {
        LogicalTypeAnnotation.TimeUnit unit =
                type.scale() == 9 ? LogicalTypeAnnotation.TimeUnit.NANOS : LogicalTypeAnnotation.TimeUnit.MICROS;
        return switch (Stored.isJson(type) ? Type.Kind.ANY : type.kind()) {
            case NULL ->
                Types.optional(PrimitiveTypeName.INT32)
                        .as(LogicalTypeAnnotation.unknownType())
                        .named(name);
            case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN).named(name);
            case INT -> Types.optional(PrimitiveTypeName.INT32).named(name);
            case LONG -> Types.optional(PrimitiveTypeName.INT64).named(name);
            case FLOAT -> Types.optional(PrimitiveTypeName.FLOAT).named(name);
            case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE).named(name);
            case DECIMAL ->
                (type.precision() <= 18
                                ? Types.optional(
                                        type.precision() <= 9 ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64)
                                : Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                                        .length(WideDecimals.BYTES))
                        .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()))
                        .named(name);
            case STRING ->
                Types.optional(PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.stringType())
                        .named(name);
            case ANY ->
                Types.optional(PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.jsonType())
                        .named(name);
            case BYTES -> Types.optional(PrimitiveTypeName.BINARY).named(name);
            case DATE ->
                Types.optional(PrimitiveTypeName.INT32)
                        .as(LogicalTypeAnnotation.dateType())
                        .named(name);
            case TIME ->
                Types.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.timeType(false, unit))
                        .named(name);
            case TIMESTAMP, TIMESTAMPTZ ->
                Types.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.timestampType(type.is(Type.Kind.TIMESTAMPTZ), unit))
                        .named(name);
            case ARRAY ->
                Types.optionalList().element(column("element", type.element())).named(name);
            case MAP ->
                Types.optionalMap()
                        .key(PrimitiveTypeName.BINARY)
                        .as(LogicalTypeAnnotation.stringType())
                        .value(column("value", type.element()))
                        .named(name);
            case RECORD ->
                new GroupType(org.apache.parquet.schema.Type.Repetition.OPTIONAL, name, columns(type.members()));
        };
    }
}
