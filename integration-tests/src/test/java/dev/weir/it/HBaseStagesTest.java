package dev.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import dev.weir.store.Store;
import dev.weir.store.TableSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HBaseStagesTest {
    private static final byte[] FAMILY = Bytes.toBytes("d");

    @Test
    void rowsAreWrittenAndReadRegionByRegion(@TempDir Path folder) throws IOException {
        Workspace workspace = Commands.workspace(folder);
        String[] options = HBase.properties().entrySet().stream()
                .filter(each -> each.getKey().startsWith("hbase"))
                .map(each -> "-D" + each)
                .toArray(String[]::new);
        String write =
                "stages:\n  - {name: in, type: read-file, path: ~/in.jsonl}\n  - {type: write-hbase, table: people, key: id, family: d, encoding: binary, dataset: people}\n";
        String read =
                "stages: [{name: in, type: read-hbase, table: people, key: id, columns: {name: 'd:name', age: 'd:age'}, schema: {age: long}, encoding: binary%s},"
                        + " {type: write-file, path: ~/o, format: jsonl, mode: replace}]\nerrors: {type: write-log}";
        workspace.write("in.jsonl", """
                {"id":"a","name":"Ann","age":30}
                {"id":"k","name":"","age":-1}
                {"id":"z","name":null,"age":null}
                """);
        assertThat(workspace.refusal(1, write, options)).contains("no HBase table people");
        try (org.apache.hadoop.hbase.client.Connection connection =
                        ConnectionFactory.createConnection(HBaseConfiguration.create(HBase.configuration()));
                Admin admin = connection.getAdmin()) {
            TableName name = TableName.valueOf("people");
            admin.createTable(
                    TableDescriptorBuilder.newBuilder(name)
                            .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                            .build(),
                    new byte[][] {{'h'}, {'p'}});
            workspace.refusal(1, write + "  - {type: assert, from: in, rules: {many: count(*) > 9}}", options);
            assertThat(workspace.run(read.formatted(""), options).counts("in")).startsWith("0 in");

            workspace.run(write, options);
            assertThat(Bytes.toLong(connection
                            .getTable(name)
                            .get(new Get(Bytes.toBytes("a")))
                            .getValue(FAMILY, Bytes.toBytes("age"))))
                    .isEqualTo(30);
            workspace.run(
                    "stages: [{type: read-dataset, dataset: people}, {type: write-file, path: ~/o, format: jsonl, mode: replace}]",
                    options);
            assertThat(workspace.lines("o")).isEqualTo(workspace.lines("in.jsonl"));
            workspace.write(
                    "hbase.yaml",
                    "zookeeper: 127.0.0.1:" + HBase.properties().get("hbase.zookeeper.property.clientPort"));
            workspace.weir(
                    "connections", "put", "lake", workspace.path("hbase.yaml").toString());
            assertThat(workspace.weir("connections", "test", "lake").out()).startsWith("Connected to HBase 2");
            assertThat(workspace.run(read.formatted(", connection: lake")).counts("in"))
                    .startsWith("3 in");
            Store.of(HBase.configuration(), folder)
                    .open(new TableSpec("own", Duration.ZERO, false), HBase.configuration())
                    .close();
            assertThat(workspace.refusal(2, read.formatted(", connection: lake").replace("people", "weir_own")))
                    .contains("Weir's own store");
            assertThat(workspace.path("o").toFile().list())
                    .as("a part for each region, and _SUCCESS")
                    .hasSize(4);

            workspace.write(
                    "in.jsonl", "{\"id\":\"a\",\"name\":\"x\",\"age\":1}\n{\"id\":\"a\",\"name\":null,\"age\":31}\n");
            workspace.run(write, options);
            connection
                    .getTable(name)
                    .put(List.of(
                            new Put(Bytes.toBytes("b")).addColumn(FAMILY, Bytes.toBytes("age"), new byte[3]),
                            new Put(Bytes.toBytes("j"))
                                    .addColumn(FAMILY, Bytes.toBytes("aaa"), FAMILY)
                                    .addColumn(FAMILY, Bytes.toBytes("name"), FAMILY)));
            assertThat(workspace
                            .run(read.formatted(", start: a, stop: k"), options)
                            .counts("in"))
                    .isEqualTo("3 in, 2 out, 1 errors");
            assertThat(workspace.lines("o"))
                    .containsExactly("{'id':'a','name':null,'age':31}", "{'id':'j','name':'d','age':null}");
        }
    }
}
