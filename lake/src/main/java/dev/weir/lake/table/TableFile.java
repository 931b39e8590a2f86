package dev.weir.lake.table;

import dev.weir.connectors.input.InputFile;
import dev.weir.connectors.typed.TypedFormat;
import dev.weir.values.batch.FieldRange;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One data file of a table.
 *
 * @param rows the number of its rows, or -1 if the table does not say
 * @param constants the values that its partition gives, by the columns' names. A value may be null
 * @param ranges what the table's statistics say of some columns, by their names
 * @param isSplittable whether several tasks may share it
 */
public record TableFile(
        InputFile file,
        TypedFormat format,
        long rows,
        Map<String, @Nullable Object> constants,
        Map<String, FieldRange> ranges,
        List<Deletes> deletes,
        boolean isSplittable)
        implements Serializable {
    /** Returns a data file with no statistics and no deleted rows. */
    public static TableFile plain(InputFile file, TypedFormat format, Map<String, @Nullable Object> constants) {
        return new TableFile(file, format, -1, constants, Map.of(), List.of(), true);
    }

    FieldRange range(String column) {
        if (!constants.containsKey(column)) {
            return ranges.getOrDefault(column, FieldRange.UNKNOWN);
        }
        Object value = constants.get(column);
        boolean isOrdered = !(value instanceof Float || value instanceof Double || value instanceof byte[]);
        return isOrdered ? new FieldRange(value, value, value == null, value != null) : FieldRange.UNKNOWN;
    }
}
