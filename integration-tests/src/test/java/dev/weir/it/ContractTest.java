package dev.weir.it;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.etl.plugins.Plugins;
import dev.weir.testkit.PluginContract;
import dev.weir.testkit.StageDriver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The built-in stage types keep the contract that other people's are asked to. */
class ContractTest {
    private static final String[] ROWS = {
        "{\"k\":\"a\",\"n\":1,\"t\":\"1,x\",\"l\":[1,2]}",
        "{\"k\":\"b\",\"n\":0,\"t\":\"2,y\",\"l\":[]}",
        "{\"k\":\"a\",\"n\":3,\"t\":\"3,z\",\"l\":[3]}"
    };
    private static final String[] FLAT = {
        "{\"key\":\"a\",\"value\":\"1\"}",
        "{\"key\":\"b\",\"value\":\"2\"}",
        "{\"key\":\"c\",\"value\":\"3\"}",
        "{\"key\":\"d\",\"value\":\"4\"}"
    };
    private static final String MAKE =
            "stages: [{type: read-file, path: '${folder}/none', format: jsonl, if-missing: empty}, {type: group-by, aggregates: {k: \"'a'\", c: count(*)}}, %s]";
    private static final String SEQUENCE = "format: org.apache.hadoop.mapreduce.lib.%sputFormat, path: '${folder}/seq'";

    @TestFactory
    Stream<DynamicContainer> everyBuiltInTypeKeepsIt(@TempDir Path folder) throws Exception {
        Map<String, Stream<DynamicTest>> tests = new TreeMap<>();
        Map.ofEntries(
                        entry("assert", "rules: {some: count(*) >= 0}"),
                        entry("check", "rules: {positive: n > 0}"),
                        entry("dedup", "keys: k, order-by: n desc"),
                        entry("derive", "fields: {share: 6 / n}"),
                        entry("distinct", ""),
                        entry("drop", "fields: [t, l]"),
                        entry("explode", "field: l"),
                        entry("fill-missing", "fields: {k: t}"),
                        entry("filter", "where: n > 0"),
                        entry("grok", "field: t, pattern: '%{INT:i:int},[xy]'"),
                        entry("group-by", "keys: k, aggregates: {s: sum(n), m: median(n)}"),
                        entry("limit", "rows: 9"),
                        entry("parse-csv", "field: t, columns: [i, w]"),
                        entry("pivot", "column: k, values: [a, b], aggregate: sum(n)"),
                        entry("unpivot", "fields: [k, t]"),
                        entry("rename", "fields: {k: key}"),
                        entry("route", "routes: {big: n > 1}"),
                        entry("select", "fields: [n, k]"),
                        entry("sort", "by: n"),
                        entry("window", "keys: k, order-by: n, fields: {so_far: sum(n)}"))
                .forEach((type, properties) -> tests.put(
                        type, PluginContract.ofTransform(stage(type, properties).withInput(ROWS))));
        tests.put(
                "parse-json",
                PluginContract.ofTransform(
                        stage("parse-json", "field: j").withInput("{\"j\":\"{\\\"a\\\":1}\"}", "{\"j\":\"{\"}")));
        tests.put(
                "join",
                PluginContract.ofTransform(stage("join", "keys: {k: key}, kind: full")
                        .withInput(ROWS)
                        .withInput(FLAT)));
        tests.put(
                "query",
                PluginContract.ofTransform(stage(
                                "query",
                                "sql: 'select k, 6 / n as share, (select max(n) from input1) as top from input1'")
                        .withInput(ROWS)));
        tests.put(
                "union",
                PluginContract.ofTransform(stage("union", "").withInput(ROWS).withInput(FLAT)));

        String file = "path: '${folder}/d.parquet'";
        String database = "url: 'jdbc:sqlite:${folder}/d.db', table: t";
        String hbase =
                "zookeeper: '127.0.0.1:" + HBase.properties().get("hbase.zookeeper.property.clientPort") + "', table: ";
        String dataset = MAKE.formatted("{type: write-file, dataset: d, " + file + "}");
        HBase.create("contract_in");
        HBase.create("contract_out");
        tests.put(
                "lookup",
                PluginContract.ofTransform(
                        stage("lookup", "dataset: d, keys: k").withInput(ROWS).after(dataset)));
        tests.put(
                "read-dataset",
                PluginContract.ofSource(stage("read-dataset", "dataset: d").after(dataset)));
        tests.put("read-file", PluginContract.ofSource(stage("read-file", file).after(dataset)));
        tests.put(
                "read-jdbc",
                PluginContract.ofSource(stage("read-jdbc", database + ", split-by: c")
                        .after(MAKE.formatted("{type: write-jdbc, " + database + "}"))));
        tests.put(
                "read-hbase",
                PluginContract.ofSource(stage("read-hbase", hbase + "contract_in, columns: {c: 'd:c'}")
                        .after(MAKE.formatted("{type: write-hbase, key: k, family: d, " + hbase + "contract_in}"))));
        String sequenceIn = SEQUENCE.formatted("input.SequenceFileIn");
        String sequenceOut = SEQUENCE.formatted("output.SequenceFileOut");
        tests.put(
                "read-hadoop",
                PluginContract.ofSource(stage("read-hadoop", sequenceIn)
                        .after(MAKE.formatted("{type: write-hadoop, key: k, value: c, " + sequenceOut + "}"))));
        tests.put(
                "write-file",
                PluginContract.ofSink(stage("write-file", file).withInput(FLAT), "{type: read-file, " + file + "}"));
        tests.put(
                "write-jdbc",
                PluginContract.ofSink(
                        stage("write-jdbc", database).withInput(FLAT), "{type: read-jdbc, " + database + "}"));
        tests.put(
                "write-hadoop",
                PluginContract.ofSink(
                        stage("write-hadoop", "key: key, value: value, " + sequenceOut)
                                .withInput(FLAT),
                        "{type: read-hadoop, " + sequenceIn + "}"));
        tests.put(
                "write-hbase",
                PluginContract.ofSink(
                        stage("write-hbase", hbase + "contract_out, key: key, family: d")
                                .withInput(FLAT),
                        "{type: read-hbase, " + hbase + "contract_out, columns: {value: 'd:value'}}"));
        String table = "path: '${folder}/table'";
        tests.put(
                "read-table",
                PluginContract.ofSource(
                        stage("read-table", table).after(MAKE.formatted("{type: write-table, " + table + "}"))));
        tests.put(
                "write-table",
                PluginContract.ofSink(
                        stage("write-table", table).withInput(FLAT), "{type: read-table, " + table + "}"));
        Path script = Files.writeString(folder.resolve("f.py"), "def f(r): return {**r, 'share': 6 // r['n']}");
        tests.put(
                "python",
                PluginContract.ofTransform(
                        stage("python", "function: f, fields: {share: long}, script: '" + script + "'")
                                .withInput(ROWS)));
        Path model = Files.writeString(folder.resolve("m.pmml"), PmmlTest.LINEAR);
        tests.put(
                "pmml",
                PluginContract.ofTransform(stage("pmml", "inputs: {x: n, kind: k}, model: '" + model + "'")
                        .withInput(ROWS)));
        // A model is not its input's records, so it cannot be read back. TrainTest checks the rest of a sink's
        // contract.
        tests.put("train", Stream.of(PluginContract.documented(stage("train", ""))));

        Kafka kafka = Kafka.shared();
        String filled = kafka.topic(2);
        kafka.send(filled, 0, FLAT);
        kafka.send(filled, 1, FLAT);
        String topic = "servers: '" + kafka.servers + "', topic: ";
        String flat = ", schema: {key: string, value: string}";
        String empty = kafka.topic(2);
        tests.put("read-kafka", PluginContract.ofSource(stage("read-kafka", topic + filled + flat)));
        tests.put(
                "write-kafka",
                PluginContract.ofSink(
                        stage("write-kafka", topic + empty).withInput(FLAT),
                        "{type: read-kafka, " + topic + empty + flat + "}"));
        // None of these can be read twice or read back, and an include is replaced before a plan is made.
        List.of("write-log", "sql", "read-stream", "write-rabbitmq", "include")
                .forEach(type -> tests.put(type, Stream.of(PluginContract.documented(stage(type, "")))));

        assertThat(tests.keySet())
                .isEqualTo(Plugins.load(getClass().getClassLoader()).all().keySet());
        return tests.entrySet().stream().map(each -> DynamicContainer.dynamicContainer(each.getKey(), each.getValue()));
    }

    private static StageDriver stage(String type, String properties) {
        return StageDriver.of("{type: " + type + ", " + properties + "}");
    }
}
