package dev.weir.lake.table;

import dev.weir.api.schema.Schema;
import java.time.ZoneId;
import java.util.List;

/**
 * What a read of a table covers.
 *
 * @param columns the columns, with the types in which they are read from the files
 * @param schema the schema that the source gives. A column whose type differs here is cast, and a value that does not fit is rejected
 * @param zone the time zone for converting an instant in a file to a local time in the table
 * @param version the table's identity and the snapshot that is read, as a mark holds them. It is empty for a table that has no
 *     snapshots
 */
public record TableScan(List<TableColumn> columns, Schema schema, List<TableFile> files, ZoneId zone, String version) {
    public TableScan(List<TableColumn> columns, List<TableFile> files, ZoneId zone, String version) {
        this(columns, TableColumn.schemaOf(columns), files, zone, version);
    }
}
