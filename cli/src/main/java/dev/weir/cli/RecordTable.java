package dev.weir.cli;

import dev.weir.api.schema.Schema;
import dev.weir.values.convert.TextWriter;
import java.util.Map;
import java.util.stream.IntStream;

/** Records as a table for a terminal. */
final class RecordTable {

    private final Schema schema;
    private final TextTable table;

    RecordTable(Schema schema) {
        this.schema = schema;
        this.table = new TextTable(
                schema.size(),
                IntStream.range(0, schema.size())
                        .filter(slot -> schema.field(slot).type().isNumber())
                        .toArray());
        table.row(schema.names().stream().map(TextTable::cut).toArray(String[]::new));
    }

    /** Adds a row. A field that the record lacks is shown as null. */
    void add(Map<?, ?> record) {
        table.row(schema.names().stream()
                .map(record::get)
                .map(value -> value == null
                        ? "null"
                        : TextTable.cut(TextWriter.toText(value).toString()))
                .toArray(String[]::new));
    }

    @Override
    public String toString() {
        return table.toString();
    }
}
