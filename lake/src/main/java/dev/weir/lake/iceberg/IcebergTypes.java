package dev.weir.lake.iceberg;

import dev.weir.api.UserException;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.api.value.Text;
import dev.weir.connectors.typed.Stored;
import dev.weir.lake.table.TableColumn;
import dev.weir.values.convert.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Converts types and values between Iceberg and Weir. */
final class IcebergTypes {
    private IcebergTypes() {}

    /** @param schema one of the table's schemas */
    static List<TableColumn> columnsOf(org.apache.iceberg.Schema schema, Table table) {
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        return columnsOf(
                schema.columns(),
                mapping == null ? null : NameMappingParser.fromJson(mapping).asMappedFields());
    }

    static List<TableColumn> columnsOf(List<Types.NestedField> fields, @Nullable MappedFields names) {
        return fields.stream()
                .map(field -> columnOf(field, names == null ? null : names.field(field.fieldId())))
                .toList();
    }

    private static TableColumn columnOf(Types.NestedField field, @Nullable MappedField mapped) {
        org.apache.iceberg.types.Type stored = field.type();
        List<Types.NestedField> inner =
                !stored.isNestedType() ? List.of() : stored.asNestedType().fields();
        List<TableColumn> members = columnsOf(
                stored.isMapType() ? inner.subList(1, 2) : inner, mapped == null ? null : mapped.nestedMapping());
        Type type = switch (stored.typeId()) {
            case BOOLEAN -> Type.BOOLEAN;
            case INTEGER -> Type.INT;
            case LONG -> Type.LONG;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case DATE -> Type.DATE;
            case TIME -> Type.TIME;
            case TIMESTAMP, TIMESTAMP_NANO -> isZoned(stored) ? Type.TIMESTAMPTZ : Type.TIMESTAMP;
            case STRING, UUID -> Type.STRING;
            case FIXED, BINARY -> Type.BYTES;
            case DECIMAL ->
                Type.decimal(((Types.DecimalType) stored).precision(), ((Types.DecimalType) stored).scale());
            case STRUCT -> Type.record(TableColumn.schemaOf(members));
            case LIST -> Type.array(members.get(0).type());
            case MAP -> Type.map(members.get(0).type());
            case VARIANT -> Type.ANY;
            case UNKNOWN -> Type.NULL;
            default ->
                throw new UserException(
                        "cannot use the table's column \"" + field.name() + "\": Weir lacks the type " + stored + ".");
        };
        return new TableColumn(
                field.fieldId(),
                field.name(),
                mapped == null ? List.of() : List.copyOf(mapped.names()),
                type,
                stored.isNestedType() ? type.toString() : stored.toString(),
                members,
                field.isRequired(),
                toWeir(stored, field.initialDefault()));
    }

    private static boolean isZoned(org.apache.iceberg.types.Type type) {
        return type instanceof Types.TimestampType micros
                ? micros.shouldAdjustToUTC()
                : ((Types.TimestampNanoType) type).shouldAdjustToUTC();
    }

    /** Whether Weir's Parquet writer can lay a type out as Iceberg's format demands. */
    static boolean isWritable(org.apache.iceberg.types.Type type) {
        if (type.isNestedType()) {
            return (!type.isMapType() || type.asMapType().keyType().typeId() == TypeID.STRING)
                    && type.asNestedType().fields().stream().allMatch(field -> isWritable(field.type()));
        }
        return !Set.of(TypeID.UUID, TypeID.FIXED, TypeID.TIMESTAMP_NANO, TypeID.VARIANT, TypeID.UNKNOWN)
                .contains(type.typeId());
    }

    /**
     * Returns the Iceberg fields for a Weir schema. Existing fields keep their ids, their comments and whether they are required.
     *
     * @param ids supplies temporary ids for new fields, which the library then replaces
     */
    static List<Types.NestedField> fieldsFor(Schema schema, List<Types.NestedField> present, IntSupplier ids) {
        return schema.fields().stream()
                .map(field -> present.stream()
                        .filter(old -> old.name().equals(field.name()))
                        .findFirst()
                        .map(old -> Types.NestedField.from(old)
                                .ofType(typeFor(field.type(), old.type(), ids))
                                .build())
                        .orElseGet(() -> Types.NestedField.optional(
                                ids.getAsInt(), field.name(), typeFor(field.type(), null, ids))))
                .toList();
    }

    private static org.apache.iceberg.types.Type typeFor(
            Type type, org.apache.iceberg.types.@Nullable Type present, IntSupplier ids) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INT -> Types.IntegerType.get();
            case LONG -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
            case STRING, ANY, NULL -> Types.StringType.get();
            case BYTES -> Types.BinaryType.get();
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case TIMESTAMP -> Types.TimestampType.withoutZone();
            case TIMESTAMPTZ -> Types.TimestampType.withZone();
            case RECORD ->
                Types.StructType.of(fieldsFor(
                        type.members(),
                        present == null ? List.of() : present.asStructType().fields(),
                        ids));
            case ARRAY -> {
                org.apache.iceberg.types.Type element = typeFor(
                        type.element(),
                        present == null ? null : present.asListType().elementType(),
                        ids);
                yield present != null && present.asListType().isElementRequired()
                        ? Types.ListType.ofRequired(ids.getAsInt(), element)
                        : Types.ListType.ofOptional(ids.getAsInt(), element);
            }
            case MAP -> {
                org.apache.iceberg.types.Type value = typeFor(
                        type.element(),
                        present == null ? null : present.asMapType().valueType(),
                        ids);
                yield present != null && present.asMapType().isValueRequired()
                        ? Types.MapType.ofRequired(ids.getAsInt(), ids.getAsInt(), Types.StringType.get(), value)
                        : Types.MapType.ofOptional(ids.getAsInt(), ids.getAsInt(), Types.StringType.get(), value);
            }
        };
    }

    /**
     * Returns the id of each field and nested field by its path, in the form that {@link dev.weir.connectors.parquet.ParquetFormat} takes.
     */
    static Map<List<String>, Integer> idsOf(List<Types.NestedField> fields, List<String> path) {
        Map<List<String>, Integer> ids = new HashMap<>();
        for (Types.NestedField field : fields) {
            List<String> own =
                    Stream.concat(path.stream(), Stream.of(field.name())).toList();
            ids.put(own, field.fieldId());
            ids.putAll(idsOf(
                    field.type().isNestedType() ? field.type().asNestedType().fields() : List.of(), own));
        }
        return ids;
    }

    /** @param value a partition value, a bound or a default, as the Iceberg library represents it */
    static @Nullable Object toWeir(org.apache.iceberg.types.Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case INTEGER, LONG -> ((Number) value).longValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIME -> Stored.time((Long) value, 6);
            case TIMESTAMP -> Stored.moment((Long) value, 6, isZoned(type));
            case TIMESTAMP_NANO -> Stored.moment((Long) value, 9, isZoned(type));
            case STRING, UUID -> Text.of(value.toString());
            case FIXED, BINARY -> value instanceof ByteBuffer bytes ? ByteBuffers.toByteArray(bytes) : value;
            case DECIMAL -> Stored.decimal((BigDecimal) value);
            default -> value;
        };
    }

    /** @param value a Weir value that fits the type exactly */
    static @Nullable Object toIceberg(org.apache.iceberg.types.Type type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.typeId()) {
            case INTEGER -> ((Number) value).intValue();
            case LONG -> ((Number) value).longValue();
            case FLOAT -> ((Number) value).floatValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case DATE -> Stored.days(value);
            case TIME, TIMESTAMP -> Stored.count(value, 6);
            case STRING -> value.toString();
            case BINARY -> ByteBuffer.wrap((byte[]) value);
            case DECIMAL ->
                Numbers.toDecimal((Number) value)
                        .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
            default -> value;
        };
    }
}
