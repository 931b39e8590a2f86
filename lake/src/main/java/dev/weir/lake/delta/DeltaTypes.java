package dev.weir.lake.delta;

import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.lake.table.TableColumn;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.Map;

/** Converts Delta's types to Weir's. */
final class DeltaTypes {
    private static final Map<String, Type> SCALARS = Map.ofEntries(
            Map.entry("boolean", Type.BOOLEAN),
            Map.entry("byte", Type.INT),
            Map.entry("short", Type.INT),
            Map.entry("integer", Type.INT),
            Map.entry("long", Type.LONG),
            Map.entry("float", Type.FLOAT),
            Map.entry("double", Type.DOUBLE),
            Map.entry("string", Type.STRING),
            Map.entry("binary", Type.BYTES),
            Map.entry("date", Type.DATE),
            Map.entry("timestamp", Type.TIMESTAMPTZ),
            Map.entry("timestamp_ntz", Type.TIMESTAMP),
            Map.entry("variant", Type.ANY));

    private DeltaTypes() {}

    /** @param mapping how the table's files identify its columns: {@code none}, {@code name} or {@code id} */
    static List<TableColumn> columnsOf(StructType struct, String mapping) {
        return struct.fields().stream()
                .map(field -> columnOf(
                        mapping.equals("id")
                                ? ((Number) field.getMetadata().get("delta.columnMapping.id")).intValue()
                                : TableColumn.NO_ID,
                        field.getName(),
                        mapping.equals("none")
                                ? field.getName()
                                : (String) field.getMetadata().get("delta.columnMapping.physicalName"),
                        field.getDataType(),
                        mapping))
                .toList();
    }

    private static TableColumn columnOf(int id, String name, String storedName, DataType stored, String mapping) {
        List<TableColumn> members = List.of();
        Type type;
        if (stored instanceof StructType struct) {
            members = columnsOf(struct, mapping);
            type = Type.record(TableColumn.schemaOf(members));
        } else if (stored instanceof ArrayType array) {
            members = List.of(columnOf(TableColumn.NO_ID, "element", "element", array.getElementType(), mapping));
            type = Type.array(members.get(0).type());
        } else if (stored instanceof MapType map) {
            members = List.of(columnOf(TableColumn.NO_ID, "value", "value", map.getValueType(), mapping));
            type = Type.map(members.get(0).type());
        } else {
            type = stored instanceof DecimalType decimal
                    ? Type.decimal(decimal.getPrecision(), decimal.getScale())
                    : SCALARS.get(stored.toString());
        }
        if (type == null) {
            throw new UserException(
                    "cannot use the table's column \"" + name + "\": Weir lacks the type " + stored + ".");
        }
        return new TableColumn(id, name, List.of(storedName), type, type.toString(), members, false, null);
    }
}
