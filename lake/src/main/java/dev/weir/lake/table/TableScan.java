package dev.weir.lake.table;

import dev.weir.api.schema.Schema;
import java.time.ZoneId;
import java.util.List;

/**
 * What a read of a table covers.
 *
 * @param columns as the files are read
 * @param schema what the source gives. A column of another type than it has here is cast, and a value that does not fit is rejected
 * @param zone in which a time that a file has as an instant and the table as a local time is meant
 * @param version the table's identity and the snapshot that is read, as a mark holds them. It is empty for a table that has no snapshots
 */
public record TableScan(List<TableColumn> columns, Schema schema, List<TableFile> files, ZoneId zone, String version) {
    public TableScan(List<TableColumn> columns, List<TableFile> files, ZoneId zone, String version) {
        this(columns, TableColumn.schemaOf(columns), files, zone, version);
    }
}
