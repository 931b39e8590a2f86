package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive's own tables, in a real metastore. */
class HiveTableTest {
    private static final AtomicInteger TABLES = new AtomicInteger();

    private HiveMetastore metastore;
    private HiveMetaStoreClient client;
    private Workspace workspace;
    private String name;
    private TableFixture table;

    @BeforeEach
    void nameATable(@TempDir Path folder) throws Exception {
        metastore = HiveMetastore.shared();
        client = metastore.client();
        workspace = Commands.workspace(folder);
        name = "hive" + TABLES.incrementAndGet();
        table = new TableFixture(
                workspace, "table: sales." + name + ", metastore: '" + metastore.uri() + "'", List.of());
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    private List<String> partitions() throws Exception {
        return client.listPartitionNames("sales", name, (short) -1);
    }

    private void alter(Consumer<Table> change) throws Exception {
        Table definition = client.getTable("sales", name);
        change.accept(definition);
        client.alter_table("sales", name, definition);
    }

    private void addPartition(String value, Path folder) throws Exception {
        StorageDescriptor stored = client.getTable("sales", name).getSd();
        stored.setLocation("file:" + folder);
        client.add_partition(new Partition(List.of(value), "sales", name, 0, 0, stored, new HashMap<>()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro", "text"})
    void eachModeRegistersItsPartitions(String format) throws Exception {
        table.load("id,k|1,a/b|2,c|3,", "kind: hive, partition-by: k, format: " + format);
        assertThat(partitions()).containsExactlyInAnyOrder("k=a%2Fb", "k=c", "k=__HIVE_DEFAULT_PARTITION__");
        table.load("id,k,Note|4,c,x", "mode: append");
        assertThat(table.rows()).containsExactly("1,,a/b", "2,,c", "3,,", "4,x,c");
        assertThat(client.getPartition("sales", name, "k=a%2Fb").getSd().getCols())
                .extracting(FieldSchema::getName)
                .containsExactly("id", "note");
        table.load("id,k|5,c|6,d", "mode: replace-partitions");
        table.load("id,k|7,e", "mode: replace, replace-where: \"k >= 'd'\"");
        assertThat(table.rows()).containsExactly("1,,a/b", "3,,", "5,,c", "7,,e");
        table.load("id,k|8,c", "mode: replace");
        assertThat(partitions()).containsExactly("k=c");
        assertThat(table.rows()).containsExactly("8,,c");
        assertThat(metastore.warehouse().resolve(name).toFile().list()).containsExactly("k=c");
    }

    @Test
    void aPartitionIsWhereverAndHoweverTheMetastoreHasIt() throws Exception {
        table.load("id,m|1,2", "kind: hive, partition-by: m, format: text");
        workspace.write("elsewhere/000000_0", "7\n\\N\n");
        addPartition("01", workspace.path("elsewhere"));
        Files.writeString(
                Files.createDirectories(metastore.warehouse().resolve(name + "/m=9"))
                        .resolve("000000_0"),
                "9\n");
        assertThat(table.rows()).containsExactly(",1", "1,2", "7,1");
        table.load("id,m|8,1", "mode: replace-partitions");
        assertThat(workspace.lines("elsewhere")).containsExactly("8");
        assertThat(table.refusal("id,m|8,9", "mode: append")).contains("files that are not part of the table");
        FileUtils.deleteDirectory(workspace.path("elsewhere").toFile());
        assertThat(table.rows("", "{type: filter, where: m = 2}, ")).containsExactly("1,2");
        assertThat(workspace.attempt(table.reading("", "")).err()).contains("elsewhere is missing");
    }

    @Test
    void aCellOfTextThatIsNotOfItsTypeIsRejected() throws Exception {
        table.load("id,v|1,a", "kind: hive, format: text");
        Files.writeString(metastore.warehouse().resolve(name + "/000000_0"), "two\1b\n3\n");
        assertThat(workspace.attempt(table.reading("", "")).err())
                .contains("rejected a record", "\"two\" is not a long");
        workspace.run("errors: {type: write-file, path: ~/bad.jsonl}\n" + table.reading("", ""));
        assertThat(workspace.lines("rows.csv")).containsExactlyInAnyOrder("id,v", "1,a", "3,");
    }

    @Test
    void aValueMustFitHivesNarrowerTypes() throws Exception {
        table.load("other|1", "kind: hive, format: text");
        alter(definition -> definition
                .getSd()
                .getCols()
                .addAll(List.of(new FieldSchema("id", "tinyint", ""), new FieldSchema("v", "varchar(2)", ""))));
        assertThat(table.refusal("id,v|128,a", "mode: append")).contains("tinyint");
        assertThat(table.refusal("id,v|1,abc", "mode: append")).contains("varchar(2)");
        assertThat(table.refusal("id,v|1,\"a|\"", "mode: append")).contains("line end");
        table.load("id,v|-128,éé", "mode: append");
        assertThat(table.rows()).containsExactly(",-128,éé", "1,,");
    }

    @Test
    void aWriteTakesAwayStatisticsAndARetryAddsNothing() throws Exception {
        table.load("id|1", "kind: hive");
        alter(definition -> definition.putToParameters("spark.sql.statistics.numRows", "1"));
        for (int run = 0; run < 2; run++) {
            table.load("id|2", "mode: append", "--at", "2024-06-01");
        }
        assertThat(table.rows()).containsExactly("1", "2");
        assertThat(client.getTable("sales", name).getParameters()).doesNotContainKey("spark.sql.statistics.numRows");
    }

    @Test
    void aReplacementDoesNotLoseAnotherWritersFile() throws Exception {
        table.load("id|1", "kind: hive, format: text");
        assertThat(table.loadAround(
                                "id|2",
                                "mode: replace",
                                () -> Files.writeString(metastore.warehouse().resolve(name + "/000000_0"), "3\n"))
                        .failure())
                .contains("another writer has added", "Nothing was written");
        assertThat(table.loadAround(
                                "id|2",
                                "mode: append",
                                () -> assertThat(table.refusal("id|4", "mode: replace"))
                                        .contains("is being written by the run"))
                        .failure())
                .isEmpty();
        assertThat(table.rows()).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DECIDED.draft", "/k=b/part-", "COMMITTED-sink"})
    void aRunThatDiesIsFinishedOrClearedAwayByTheNext(String crash) throws Exception {
        table.load("id,k|1,a|2,b", "kind: hive, partition-by: k");
        String pipeline = table.loading("id,k|3,b|4,c", "mode: replace");
        InjectedFaultsTest.dieAt(crash, workspace, pipeline, Map.of());
        // This process lives on, so the dead run's lease has to be taken from it.
        FileUtils.deleteDirectory(
                metastore.warehouse().resolve(name + "/._table.weir").toFile());
        workspace.run(pipeline);
        assertThat(table.rows()).containsExactly("3,b", "4,c");
        assertThat(metastore.warehouse().resolve(name).toFile().list()).containsExactlyInAnyOrder("k=b", "k=c");
    }

    @Test
    void kindsThatWeirLacksAreRefusedByName() throws Exception {
        table.load("id|1", "kind: hive, format: orc");
        assertThat(table.refusal("id|1", "mode: merge, keys: id")).contains("only an Iceberg table takes a merge");
        assertThat(workspace.attempt(table.reading(", mark: ~/mark", "")).err()).contains("no snapshots");
        alter(definition -> definition.getSd().setInputFormat("org.apache.hudi.hadoop.HoodieParquetInputFormat"));
        assertThat(workspace.attempt(table.reading("", "")).err()).contains("a Hudi table");
        Table view = client.getTable("sales", name);
        view.setTableName(name + "_view");
        view.setTableType("VIRTUAL_VIEW");
        view.setParameters(new HashMap<>());
        view.getSd().setLocation(null);
        client.createTable(view);
        assertThat(workspace
                        .weir("table", "show", "sales." + name + "_view", "--metastore", metastore.uri())
                        .err())
                .contains("a view");
    }

    @Test
    void aTableIsANameInAQueryThroughAnAddressAConnectionOrHivesSettings() throws Exception {
        table.load("id,k|1,a|2,b", "kind: hive, partition-by: k");
        FileUtils.deleteDirectory(metastore.warehouse().resolve(name + "/k=a").toFile());
        String sql = "select id from sales." + name + " where k = 'b'";
        assertThat(workspace
                        .weir(
                                "connections",
                                "put",
                                "hive",
                                workspace
                                        .write("hive.yaml", "{type: metastore, metastore: '" + metastore.uri() + "'}")
                                        .toString())
                        .err())
                .isEmpty();
        assertThat(workspace.weir("connections", "test", "hive").out()).contains("A Hive metastore");
        for (String option : List.of(
                "--metastore=" + metastore.uri(), "--connection=hive", "-Dhive.metastore.uris=" + metastore.uri())) {
            Workspace.Result result = workspace.weir("query", sql, "--format", "csv", option);
            assertThat(result.out()).as(result.err()).isEqualTo("id\n2\n");
        }
        workspace.write("names.csv", "id,name\n2,two\n");
        workspace.run("""
                stages:
                  - {name: names, type: read-file, path: ~/names.csv}
                  - {type: query, connection: hive, sql: "select name from names join sales.%s t using (id) where t.k = 'b'"}
                  - {type: write-file, path: ~/o.csv, dataset: joined}
                """.formatted(name));
        assertThat(workspace.lines("o.csv")).containsExactly("name", "two");
        assertThat(workspace.weir("lineage", "joined").out()).contains("sales." + name);
    }

    @Test
    void aPartitionThatTheMetastoreRefusesChangesNoRow() throws Exception {
        table.load("id,k|1,a", "kind: hive, partition-by: k");

        assertThat(table.refusal("id,k|2,a|3," + "x".repeat(300), "mode: replace-partitions"))
                .contains("255 bytes");
        assertThat(table.refusal("id,k|2,a|3,b|4,\"b \"", "mode: replace-partitions"))
                .contains("--resume");
    }

    @Test
    void aReplaceThatDiedHalfwayIsNotRead() throws Exception {
        table.load("id|1", "kind: hive");
        String pipeline = table.loading("id|2", "mode: replace");
        InjectedFaultsTest.dieAt("/replacing", workspace, pipeline, Map.of());
        File staging = metastore
                .warehouse()
                .resolve(name)
                .toFile()
                .listFiles(file -> file.getName().startsWith("_weir-"))[0];
        Files.writeString(staging.toPath().resolve("replacing"), "");

        assertThat(workspace.attempt(table.reading("", "")).err()).containsPattern("--resume [0-9-]{16}[0-9a-f]{8}\\.");
        // The run died in this process, which its lease takes for alive.
        FileUtils.deleteDirectory(
                metastore.warehouse().resolve(name + "/._table.weir").toFile());
        workspace.run(pipeline);
        assertThat(table.rows()).containsExactly("2");
    }

    @Test
    void aFolderOfTwoPartitionsIsNotReplacedForOne() throws Exception {
        table.load("id,k|1,a", "kind: hive, partition-by: k");
        addPartition("latest", metastore.warehouse().resolve(name + "/k=a"));

        assertThat(table.refusal("id,k|2,latest", "mode: replace-partitions")).contains("more than one partition");
        addPartition("all", metastore.warehouse().resolve(name));
        assertThat(workspace.attempt(table.reading("", "")).err()).contains("more than one partition");
    }

    @Test
    void aLineWithTooManyCellsFailsUnlessTheTableAllowsIt() throws Exception {
        table.load("id,v|1,a", "kind: hive, format: text");
        Files.writeString(metastore.warehouse().resolve(name + "/more"), "2\1b\1\n3\1c\1d\n");

        assertThat(workspace.attempt(table.reading("", "")).err()).contains("more cells", "weir.extra-cells");
        alter(definition -> definition.putToParameters("weir.extra-cells", "ignore"));
        assertThat(table.rows()).containsExactly("1,a", "2,b", "3,c");
    }
}
