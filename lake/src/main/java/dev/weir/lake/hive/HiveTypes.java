package dev.weir.lake.hive;

import dev.weir.api.UserException;
import dev.weir.api.schema.Type;
import dev.weir.lake.table.TableColumn;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Converts between Hive's types and Weir's. ORC spells types as Hive does, so its parser reads them. */
final class HiveTypes {
    private HiveTypes() {}

    static TableColumn columnOf(FieldSchema field) {
        return columnOf(field.getName(), parse(field));
    }

    static TypeDescription parse(FieldSchema field) {
        try {
            return TypeDescription.fromString(field.getType().replaceAll("(?<=[,<:(]) +", ""));
        } catch (IllegalArgumentException e) {
            throw new UserException(
                    "cannot use the table's column \"" + field.getName() + "\": Weir lacks the type " + field.getType()
                            + ".",
                    e);
        }
    }

    private static TableColumn columnOf(String name, TypeDescription stored) {
        List<TableColumn> members = switch (stored.getCategory()) {
            case STRUCT ->
                IntStream.range(0, stored.getChildren().size())
                        .mapToObj(i -> columnOf(
                                stored.getFieldNames().get(i),
                                stored.getChildren().get(i)))
                        .toList();
            case LIST -> List.of(columnOf("element", stored.getChildren().get(0)));
            case MAP -> List.of(columnOf("value", stored.getChildren().get(1)));
            default -> List.of();
        };
        Type type = switch (stored.getCategory()) {
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE, SHORT, INT -> Type.INT;
            case LONG -> Type.LONG;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case STRING, VARCHAR, CHAR -> Type.STRING;
            case BINARY -> Type.BYTES;
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.TIMESTAMP;
            case TIMESTAMP_INSTANT -> Type.TIMESTAMPTZ;
            case DECIMAL -> Type.decimal(stored.getPrecision(), stored.getScale());
            case STRUCT -> Type.record(TableColumn.schemaOf(members));
            case LIST -> Type.array(members.get(0).type());
            case MAP -> Type.map(members.get(0).type());
            default ->
                throw new UserException(
                        "cannot use the table's column \"" + name + "\": Weir lacks the type " + stored + ".");
        };
        return new TableColumn(TableColumn.NO_ID, name, List.of(name), type, stored.toString(), members, false, null);
    }

    /**
     * Hive's name for the type of a column that is written.
     *
     * @param present the type that the column has now, which is kept as far as it stands for the same type of Weir's
     */
    static String nameOf(String column, Type type, @Nullable TypeDescription present) {
        IntFunction<@Nullable TypeDescription> child = index ->
                present == null || index < 0 ? null : present.getChildren().get(index);
        if (present != null
                && present.getCategory().isPrimitive()
                && columnOf(column, present).type().equals(type)) {
            return present.toString();
        } else if (type.is(Type.Kind.MAP)
                && present != null
                && present.getChildren().get(0).getCategory() != TypeDescription.Category.STRING) {
            throw new UserException(
                    "cannot write the column \"" + column + "\": Weir writes only maps whose keys are strings.");
        }
        return switch (type.kind()) {
            case BOOLEAN, INT, FLOAT, DOUBLE, STRING, DATE, TIMESTAMP ->
                type.kind().name().toLowerCase(Locale.ROOT);
            case LONG -> "bigint";
            case BYTES -> "binary";
            case DECIMAL -> "decimal(" + type.precision() + "," + type.scale() + ")";
            case ARRAY -> "array<" + nameOf(column, type.element(), child.apply(0)) + ">";
            case MAP -> "map<string," + nameOf(column, type.element(), child.apply(1)) + ">";
            case RECORD ->
                type.members().fields().stream()
                        .map(member -> requireName(member.name()) + ":"
                                + nameOf(
                                        column,
                                        member.type(),
                                        child.apply(
                                                present == null
                                                        ? -1
                                                        : present.getFieldNames()
                                                                .indexOf(member.name()))))
                        .collect(Collectors.joining(",", "struct<", ">"));
            default ->
                throw new UserException("cannot make a Hive column for \"" + column + "\", which is " + type
                        + ". Cast it to a timestamp or a string, or write an Iceberg table.");
        };
    }

    static String requireName(String name) {
        if (!name.matches("\\w+")) {
            throw new UserException("cannot write the field \"" + name
                    + "\": Hive's names are ASCII letters, digits and underscores. Put a `rename` stage first.");
        }
        return name;
    }
}
