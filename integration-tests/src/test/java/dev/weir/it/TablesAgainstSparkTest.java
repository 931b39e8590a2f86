package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads what Weir writes, and Weir reads what Spark writes. */
@OnRequest
@org.junit.jupiter.api.Timeout(value = 240, threadMode = org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD)
class TablesAgainstSparkTest {
    private static final String SCALARS = """
            id, cast(id % 100 as int) as i, if(id % 7 = 0, null, concat('k', id % 3)) as k, concat('é,', id) as s, cast(id / 8 as decimal(9,3)) as small,
            cast(id * 1e15 + 0.5 as decimal(25,2)) as wide, cast(id / 4 as float) as f, id / 3d as d, id % 2 = 0 as b, date_add(date '1969-12-25', int(id % 12)) as day,
            cast(concat('b', id) as binary) as bin""";
    private static final String NESTED =
            ", array(id, null) as list, cast(named_struct('x', id, 'y', array(named_struct('z', 'a'))) as struct<x:int,y:array<struct<z:string>>>) as rec, cast(map('a', id) as map<string,bigint>) as m";
    private static final String TIMES =
            ", timestamp_micros(id * 7000000001 - 5) as at, cast(timestamp_micros(id * 1001) as timestamp_ntz) as local";

    @TempDir
    static Path folder;

    private static Workspace workspace;
    private static HiveMetastore metastore;
    private static SparkSql spark;

    @BeforeAll
    static void start() throws Exception {
        workspace = Commands.workspace(folder);
        metastore = HiveMetastore.start(
                        "metastore-3", Map.of("metastore.disallow.incompatible.col.type.changes", "false"), List.of())
                .withSales();
        spark = new SparkSql(
                workspace.path("lake"),
                "hadoop.hive.metastore.uris=" + metastore.uri(),
                "hadoop.hive.exec.dynamic.partition.mode=nonstrict",
                "sql.hive.convertMetastoreCtas=false",
                "sql.catalog.hive=org.apache.iceberg.spark.SparkCatalog",
                "sql.catalog.hive.type=hive",
                "sql.catalog.hive.cache-enabled=false",
                "sql.catalog.rest=org.apache.iceberg.spark.SparkCatalog",
                "sql.catalog.rest.type=rest",
                "sql.catalog.rest.cache-enabled=false",
                "sql.catalog.rest.io-impl=org.apache.iceberg.hadoop.HadoopFileIO",
                "sql.catalog.rest.uri=" + RestCatalog.sharedUri());
    }

    @AfterAll
    static void stop() throws IOException {
        spark.close();
    }

    private static String rows(String columns, int from, int to) {
        return "select " + columns + " from range(" + from + ", " + to + ", 1, 2)";
    }

    /** Weir's address of the table that Spark knows by this name. */
    private static String addressOf(String table) throws IOException {
        String name = table.substring(table.lastIndexOf('.') + 1);
        return table.startsWith("lake.")
                ? "path: ~/lake/db/" + name
                : "table: sales." + name + ", metastore: '"
                        + (table.startsWith("rest.") ? RestCatalog.sharedUri() : metastore.uri()) + "'";
    }

    /** Weir copies the table to Parquet, and Spark compares that with what it reads from the table itself. */
    private static void assertSameRows(String address, String query) throws IOException {
        Path copy = workspace.path("copies/" + UUID.randomUUID() + ".parquet");
        workspace.run(
                "stages: [{type: read-table, " + address + "}, {type: write-file, path: " + copy + "}]",
                "-Dweir.batch.rows=100");
        List<JsonNode> expected = spark.run(query + " order by id");
        assertThat(expected).isNotEmpty();
        assertThat(spark.run("select * from parquet.`" + copy + "` order by id").stream()
                        .map(TablesAgainstSparkTest::inUtc))
                .containsExactlyElementsOf(
                        expected.stream().map(TablesAgainstSparkTest::inUtc).toList());
    }

    private static void assertSameRows(String table) throws IOException {
        spark.run("refresh table " + table);
        assertSameRows(addressOf(table), "select * from " + table);
    }

    private static void write(String table, String query, String sink) throws IOException {
        Path input = workspace.path("inputs/" + UUID.randomUUID());
        spark.run("insert overwrite directory '" + input + "' using parquet " + query);
        workspace.run("stages: [{type: read-file, path: " + input + "}, {type: write-table, " + addressOf(table) + ", "
                + sink + "}]");
    }

    private static void assertSparkReads(String table, String query) throws IOException {
        assertThat(spark.run("refresh table " + table, "select * from " + table + " order by id"))
                .isEqualTo(spark.run(query + " order by id"));
    }

    @ParameterizedTest
    @CsvSource({
        "lake.db, parquet, 1",
        "lake.db, parquet, 2",
        "lake.db, orc, 2",
        "lake.db, avro, 2",
        "lake.db, parquet, 3",
        "hive.sales, parquet, 2",
        "rest.sales, parquet, 2"
    })
    void weirReadsIcebergAfterDeletesMergesRenamesAndAChangeOfPartitioning(String database, String format, int version)
            throws IOException {
        String table = database + "." + database.substring(0, 4) + "_" + format + version;
        String mode = version == 1 ? "copy-on-write" : "merge-on-read";
        String columns = SCALARS + NESTED + TIMES + ", map(int(id), 'v') as by_number";
        spark.run(
                "create table %s using iceberg partitioned by (k) tblproperties ('format-version' = %d, 'write.format.default' = '%s', 'write.delete.mode' = '%4$s', 'write.merge.mode' = '%4$s', 'write.parquet.row-group-size-bytes' = 20000) as %5$s"
                        .formatted(table, version, format, mode, rows(columns, 0, 3000)),
                "delete from " + table + " where id % 5 = 0",
                "merge into " + table + " t using (" + rows(columns.replace("'é,'", "'new'"), 2500, 3500)
                        + ") c on t.id = c.id when matched then update set * when not matched then insert *");
        assertSameRows(table);
        spark.run(Stream.of(
                        "rename column s to renamed",
                        "drop column d",
                        "add column s string",
                        "add column d double",
                        "alter column i type bigint",
                        "alter column f type double",
                        "alter column small type decimal(20,3)",
                        "rename column rec.x to w",
                        "add column rec.x string",
                        "rename column rec.y.element.z to zz",
                        "drop partition field k",
                        "add partition field bucket(2, id)",
                        "alter column b first")
                .map(change -> "alter table " + table + " " + change)
                .toArray(String[]::new));
        spark.run(
                "insert into " + table + " (id, s, d, k) values (9000, 'later', 1.5, 'k9')",
                "delete from " + table + " where id % 11 = 0");
        assertSameRows(table);
        assertThat(
                        new TableFixture(workspace, addressOf(table), List.of())
                                .rows(
                                        "",
                                        "{type: filter, where: \"id between 1200 and 1210 and k = 'k1'\"}, {type: select, fields: id}, "))
                .isEqualTo(
                        spark
                                .run("select id from " + table
                                        + " where id between 1200 and 1210 and k = 'k1' order by id")
                                .stream()
                                .map(row -> row.get("id").asText())
                                .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lake.db.a | k",
                "lake.db.b | day(at), \"bucket(3, s)\"",
                "lake.db.c | \"truncate(10000, small)\", month(day), b",
                "hive.sales.d | day",
                "rest.sales.e | year(local)"
            })
    void sparkReadsEachKindOfWriteToIceberg(String table, String partitions) throws IOException {
        String columns = SCALARS + NESTED + TIMES;
        String changed = columns.replace("'é,'", "'new'").replace("id % 3)", "id % 2)") + ", 'x' as added";
        write(table, rows(columns, 0, 200), "partition-by: [" + partitions + "]");
        assertSparkReads(table, rows(columns, 0, 200));
        write(table, rows(changed, 150, 250), "mode: merge, keys: id, delete-where: id % 10 = 0");
        write(table, rows(changed, 20, 25), "mode: replace, replace-where: id >= 20 and id < 60");
        String expected = rows(columns + ", null as added", 0, 150) + " where id not between 20 and 59 union all "
                + rows(changed, 150, 250) + " where id % 10 <> 0 union all " + rows(changed, 20, 25);
        assertSparkReads(table, expected);
        // Spark prunes by the partitions and the statistics that Weir wrote.
        for (String filter : List.of(
                "s = 'new151'",
                "at > timestamp_micros(1400000000000)",
                "small = 12.5",
                "day = date '1969-12-31'",
                "wide > 2e17",
                "k is null",
                "d < 1")) {
            assertThat(spark.run("select id from " + table + " where " + filter + " order by id"))
                    .as(filter)
                    .isNotEmpty()
                    .isEqualTo(spark.run("select id from (" + expected + ") where " + filter + " order by id"));
        }
        spark.run("delete from " + table + " where id = 1");
        String[] address = addressOf(table)
                .replace("~", workspace.path("").toString())
                .replace("'", "")
                .replaceFirst("^\\w+: ", "")
                .replace(", metastore: ", " --metastore=")
                .split(" ");
        assertThat(workspace
                        .weir(Stream.concat(Stream.of("table", "compact"), Stream.of(address))
                                .toArray(String[]::new))
                        .out())
                .startsWith("Compacted");
        assertSparkReads(table, "select * from (" + expected + ") where id <> 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro", "textfile"})
    void eachReadsTheOthersHiveTables(String format) throws IOException {
        // Where Spark reads through Hive's own classes, it gives the name of the null partition's folder as text.
        String noKey = format.equals("parquet") || format.equals("orc") ? "null" : "'none'";
        String columns = (SCALARS + NESTED + (format.equals("avro") ? "" : ", timestamp_micros(id * 7000001000) as at"))
                        .replace("if(id % 7 = 0, null, concat('k', id % 3)) as k, ", "")
                + ", if(id % 7 = 0, " + noKey + ", concat('k:', id % 3)) as k";
        String theirs = "sales.theirs_" + format;
        spark.run(
                "create table " + theirs + " stored as " + format + " partitioned by (k) as " + rows(columns, 0, 300));
        assertSameRows(theirs);
        String local = columns.replace(
                "timestamp_micros(id * 7000001000)", "cast(timestamp_micros(id * 7000001000) as timestamp_ntz)");
        write(theirs, rows(local, 300, 400), "mode: append");
        assertSparkReads(theirs, rows(columns, 0, 400));
        String ours = "sales.ours_" + format;
        write(ours, rows(local, 0, 300), "kind: hive, partition-by: k, format: " + format.replace("file", ""));
        write(ours, rows(local, 300, 400) + " where id % 3 = 1 and id % 7 <> 0", "mode: replace-partitions");
        assertSparkReads(ours, rows(columns, 0, 400) + " where (id % 3 = 1 and id % 7 <> 0) = (id >= 300)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "name", "id"})
    void weirReadsDeltaWithDeletionVectorsMappedColumnsAndCheckpoints(String mapping) throws IOException {
        String table = "delta.`" + workspace.path("delta " + mapping) + "`";
        String address = "path: '~/delta " + mapping + "'";
        String columns = SCALARS + NESTED + TIMES;
        spark.run("create table " + table
                + " using delta partitioned by (k, b) tblproperties ('delta.enableDeletionVectors' = true, 'delta.checkpointInterval' = 3, 'delta.columnMapping.mode' = '"
                + mapping + "') as " + rows(columns.replace("'k'", "'k %:'"), 0, 500));
        TableFixture marked = new TableFixture(workspace, address + ", mark: ~/" + mapping + ".mark", List.of());
        assertThat(marked.rows("", "{type: select, fields: id}, ")).hasSize(500);
        spark.run("insert into " + table + " " + rows(columns.replace("'k'", "'k %:'"), 500, 502), "optimize " + table);
        assertThat(marked.rows("", "{type: select, fields: id}, ")).containsExactly("500", "501");
        spark.run("delete from " + table + " where id % 5 = 0", "update " + table + " set s = 'new' where id % 9 = 0");
        if (!mapping.equals("none")) {
            spark.run(
                    "alter table " + table + " rename column s to renamed",
                    "alter table " + table + " rename column rec.x to w",
                    "alter table " + table + " rename column k to kk",
                    "alter table " + table + " drop column d",
                    "alter table " + table + " add column d string");
        }
        assertSameRows(address, "select * from " + table);
        assertSameRows(address + ", snapshot: 1", "select * from " + table + " version as of 1");
        assertThat(workspace.attempt(marked.reading("", "")).err()).contains("has deleted or overwritten rows");
        assertThat(workspace
                        .attempt(new TableFixture(workspace, address, List.of()).loading("id|1", "mode: append"))
                        .err())
                .contains("which is a Delta table");
        spark.run("create table sales.delta_" + mapping + " using delta location '" + workspace.path("delta " + mapping)
                + "'");
        assertSameRows("sales.delta_" + mapping);
    }

    @Test
    void weirReadsAMigratedTableByItsMappingOfNames() throws IOException {
        spark.run(
                "create table sales.plain using parquet partitioned by (k) as "
                        + rows("id, concat('s', id) as s, concat('k', id % 2) as k", 0, 10),
                "create table lake.db.migrated (id bigint, s string, k string) using iceberg partitioned by (k)",
                "call lake.system.add_files('lake.db.migrated', 'spark_catalog.sales.plain')",
                "alter table lake.db.migrated rename column s to t");
        assertSameRows("sales.plain");
        assertSameRows("lake.db.migrated");
    }

    /** Spark takes a Hive table's local times for instants, which in UTC differ only by their Z. */
    private static String inUtc(JsonNode row) {
        return row.toString().replace("Z\"", "\"");
    }
}
