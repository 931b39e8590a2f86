package dev.weir.benchmark;

import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of the generated tables, with its columns' types in SQL. */
record Source(String name, Map<String, String> columns) {
    static final List<TpchTable<?>> TABLES = List.of(
            TpchTable.LINE_ITEM,
            TpchTable.ORDERS,
            TpchTable.CUSTOMER,
            TpchTable.SUPPLIER,
            TpchTable.PART,
            TpchTable.PART_SUPPLIER,
            TpchTable.NATION,
            TpchTable.REGION);
    static final List<Source> ALL =
            Stream.concat(TABLES.stream().map(Source::of), Stream.of(events())).toList();

    private static Source of(TpchTable<?> table) {
        Map<String, String> columns = new LinkedHashMap<>();
        table.getColumns()
                .forEach(column -> columns.put(
                        column.getColumnName(),
                        switch (column.getType().getBase()) {
                            case IDENTIFIER -> "long";
                            case INTEGER -> "int";
                            case DOUBLE -> "decimal(15,2)";
                            case DATE -> "date";
                            case VARCHAR -> "string";
                        }));
        return new Source(table.getTableName(), columns);
    }

    private static Source events() {
        Map<String, String> columns = new LinkedHashMap<>();
        columns.put("id", "long");
        columns.put("time", "string");
        columns.put("session", "string");
        columns.put("user", "struct<id long, country string>");
        columns.put("request", "struct<method string, path string>");
        columns.put("response", "struct<status int, bytes long, millis int>");
        columns.put("agent", "string");
        columns.put("tags", "array<string>");
        return new Source("events", columns);
    }

    private String list(String pattern) {
        return columns.entrySet().stream()
                .map(column -> String.format(pattern, column.getKey(), column.getValue()))
                .collect(Collectors.joining(", "));
    }

    static Source named(String name) {
        return ALL.stream()
                .filter(source -> source.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The statement that makes a file a table in DuckDB. A text format has its types declared. */
    static String forDuckDb(String table, Path file) {
        String path = DuckDbPeer.quoted(file.toString());
        if (path.endsWith(".parquet'")) {
            return "create view " + table + " as from " + path;
        }
        String types = named(table)
                .list("\"%s\": '%s'")
                .replace("array<string>", "string[]")
                .replace('<', '(')
                .replace('>', ')');
        return "create view " + table + " as from "
                + (path.endsWith(".jsonl'")
                        ? "read_json(" + path + ", format = 'newline_delimited'"
                        : "read_csv(" + path + ", header = true, auto_detect = false")
                + ", columns = {" + types + "})";
    }

    static String forSpark(String table, Path file) {
        String format = file.getFileName().toString().split("\\.")[1].replace("jsonl", "json");
        String columns =
                List.of("csv", "json").contains(format) ? " (" + named(table).list("`%s` %s") + ")" : "";
        return "create temporary view " + table + columns + " using " + format + " options (header true, path "
                + DuckDbPeer.quoted(file.toString()) + ")";
    }
}
