package dev.weir.lake.table;

import dev.weir.api.schema.Field;
import dev.weir.api.schema.Schema;
import dev.weir.api.schema.Type;
import dev.weir.connectors.write.Digits;
import dev.weir.connectors.write.RecordFormat;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a member of one, with what it takes to find it in a file.
 *
 * @param id the id that identifies it in files, or {@link #NO_ID}
 * @param storedNames the names that it may have in a file without ids
 * @param storedType the table's own name for the type, such as {@code smallint}
 * @param members the members of a record, or the one element of an array or a map
 * @param required whether it must not be null
 * @param initial its value in a file that was written before it was added
 */
public record TableColumn(
        int id,
        String name,
        List<String> storedNames,
        Type type,
        String storedType,
        List<TableColumn> members,
        boolean required,
        @Nullable Object initial)
        implements Serializable {
    public static final int NO_ID = -1;

    /** The stored type of text that files hold as the 16 bytes of a UUID. */
    public static final String UUID = "uuid";

    /** Stands for the number of a row in its file. */
    public static final TableColumn POSITION = of(-2, "(position)", Type.LONG);

    /** Stands for the number of a row's file among those that are read. */
    public static final TableColumn FILE = of(-3, "(file)", Type.LONG);

    /** Returns a column that is found in files by its id if it has one, and otherwise by its name. Its members are found by name. */
    public static TableColumn of(int id, String name, Type type) {
        return new TableColumn(
                id,
                name,
                List.of(name),
                type,
                type.toString(),
                type.members().fields().stream()
                        .map(member -> of(NO_ID, member.name(), member.type()))
                        .toList(),
                false,
                null);
    }

    public static Schema schemaOf(List<TableColumn> columns) {
        return new Schema(
                columns.stream()
                        .map(column -> new Field(column.name(), column.type()))
                        .toList(),
                Schema.Extent.CLOSED);
    }

    /** Returns the columns' schema, with the fractional digits of a second fixed for a format that needs them. Tables hold microseconds. */
    public static Schema schemaToWrite(List<TableColumn> columns, RecordFormat format) {
        return new Digits(schemaOf(columns), format.fixesDigitsOf(), false).choose(schemaOf(columns));
    }
}
