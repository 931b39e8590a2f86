package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Queries;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import dev.weir.server.Server;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsTest {
    private static final String TOTALS = """
          - {name: once, type: dedup, keys: id}
          - {type: write-file, path: ~/rows, format: jsonl, mode: append}
          - {name: sums, type: group-by, from: once, keys: k, aggregates: {n: count(*), total: sum(id), mean: avg(id), top: max(id)}}
          - {type: sort, by: k}
          - {type: write-file, path: ~/totals.csv, mode: replace}
        """;

    @TempDir
    Path folder;

    private Kafka kafka;
    private Workspace workspace;
    private String topic;

    @BeforeEach
    void makeATopic() throws Exception {
        kafka = Kafka.shared();
        workspace = Commands.workspace(folder);
        topic = kafka.topic(2);
    }

    private String stream(String rest) {
        return "stages:\n  - {name: in, type: read-kafka, servers: '%s', topic: %s, schema: {id: long, k: string}, state: ~/state}\n"
                        .formatted(kafka.servers, topic)
                + rest;
    }

    private static String row(int id, String key) {
        return "{'id':" + id + ",'k':'" + key + "'}";
    }

    @Test
    void eachRunReadsWhatIsNewAndCarriesItsTotalsAndItsKeys() throws Exception {
        kafka.send(topic, 0, row(1, "a"), row(2, "b"), row(1, "a"));
        assertThat(workspace.run(stream(TOTALS)).counts("once")).isEqualTo("3 in, 2 out, 0 errors");
        Map<String, String> before = workspace.contents();
        assertThat(workspace.run(stream(TOTALS)).report().get("jobs").asInt()).isZero();

        kafka.admin
                .createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                .all()
                .get();
        kafka.send(topic, 2, row(2, "b"), row(4, "a"));
        assertThat(workspace
                        .weir("preview", workspace.pipeline(stream(TOTALS)).toString())
                        .out())
                .contains("in (read-kafka): all 5 records");
        assertThat(workspace.contents()).isEqualTo(before);

        Workspace.Result second = workspace.run(stream(TOTALS), "-Dmapreduce.job.reduces=3");
        assertThat(second.counts("once")).isEqualTo("2 in, 1 out, 0 errors");
        assertThat(second.counts("once.kept")).startsWith("3 in");
        assertThat(workspace.lines("rows")).containsExactlyInAnyOrder(row(1, "a"), row(2, "b"), row(4, "a"));
        assertThat(workspace.lines("totals.csv")).containsExactly("k,n,total,mean,top", "a,2,5,2.5,4", "b,1,2,2,2");
    }

    /** That version had read the first three messages. Its totals and its keys must go on as if this version had read them. */
    @Test
    void theOffsetsAndTheStateOf01GoOn() throws Exception {
        Path released = Path.of("src/test/released/0.1/stream");
        String pipeline = stream(Files.readString(released.resolve("stages.yaml")))
                .replace("k: string}", "k: string, day: date, price: 'decimal(9,2)', kg: double, at: timestamp}");
        String message = "{'id':%d,'k':'%s','day':'2024-06-01','price':%s,'kg':0.5,'at':'2024-06-01T0%1$d:00:00'}";
        kafka.send(
                topic,
                0,
                message.formatted(5, "a", "2.50"),
                message.formatted(2, "b", "null"),
                message.formatted(3, "a", "1.25"));
        FileUtils.copyDirectory(
                released.resolve("state").toFile(), workspace.path("state").toFile());
        String id = kafka.admin
                .describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .topicId()
                .toString();
        workspace.write(
                "state/offsets",
                Files.readString(workspace.path("state/offsets"))
                        .replace("@TOPIC@", topic)
                        .replace("@ID@", id));
        kafka.send(
                topic,
                1,
                message.formatted(5, "a", "2.50"),
                message.formatted(4, "a", "3.00"),
                message.formatted(1, "b", "7.00"));

        assertThat(workspace.run(pipeline).counts("once")).isEqualTo("3 in, 2 out, 0 errors");
        assertThat(workspace.lines("totals.csv"))
                .containsExactly(
                        "k,day,n,priced,ids,total,mean,weight,spread,first,last,dear",
                        "a,2024-06-01,3,3,12,6.75,2.25,1.5,1.0,2024-06-01T03:00:00,a,2",
                        "b,2024-06-01,2,1,3,7.00,7.00,1.0,0.7071067811865476,2024-06-01T01:00:00,b,1");
        assertThat(workspace.lines("wide.csv")).containsExactly("day,a,b", "2024-06-01,4,1.5");
        assertThat(workspace.lines("newest"))
                .map(line -> line.substring(0, 15))
                .containsExactlyInAnyOrder("{'id':5,'k':'a'", "{'id':2,'k':'b'");
    }

    @Test
    void changedGroupsAreEmittedAndAKeyThatHasExpiredStartsAgain() throws Exception {
        String pipeline = stream("""
              - {name: kept, type: group-by, keys: k, aggregates: {n: count(*)}, emit: changed, expire: 1d}
              - {type: write-file, path: ~/kept, format: jsonl, mode: append}
              - {name: brief, type: group-by, from: in, keys: k, aggregates: {n: count(*)}, expire: 1ms}
              - {type: write-file, path: ~/brief.jsonl, mode: replace}
              - {type: filter, from: in, where: id < 0}
              - {name: none, type: group-by, aggregates: {n: count(*)}}
              - {type: write-file, path: ~/none.jsonl, mode: replace}
            """);
        kafka.send(topic, 0, row(1, "a"), row(2, "b"));
        workspace.run(pipeline);
        kafka.send(topic, 1, row(3, "a"));
        workspace.run(pipeline);
        assertThat(workspace.lines("kept"))
                .containsExactlyInAnyOrder("{'k':'a','n':1}", "{'k':'b','n':1}", "{'k':'a','n':2}");
        assertThat(workspace.lines("brief.jsonl")).containsExactly("{'k':'a','n':1}");
        assertThat(workspace.lines("none.jsonl")).containsExactly("{'n':0}");
    }

    @Test
    void aTableFollowsEachKeysLatestRecordWhereverTheBatchesEnd() throws Exception {
        kafka.send(topic, 0, row(5, "a"), row(9, "a"), row(1, "b"), row(7, "a"), row(2, "b"));
        String pipeline = "trigger: {every: 1ms}\n" + stream("""
    - {type: dedup, keys: k, order-by: id desc, emit: changed}
    - {type: write-jdbc, url: "jdbc:sqlite:~/d.db", table: t, mode: upsert, keys: k}
  """).replace("state:", "max-messages: 2, state:");
        workspace.run(pipeline, "--batches", "3");
        assertThat(Queries.run("jdbc:sqlite:" + workspace.path("d.db"), "select k, id from t order by k"))
                .containsExactly("a|9", "b|2");
        assertThat(workspace.refusal(2, pipeline.replace("~/state", "'~/${run:date}'")))
                .contains("cannot depend on the run's time");
    }

    @Test
    void totalsOfTwoStreamsRefuseToReadOneOfThemAgain() throws Exception {
        kafka.send(topic, 0, row(1, "a"));
        String pipeline = stream(
                stream("")
                                .replace("stages:\n", "")
                                .replace("name: in", "name: twin")
                                .replace("~/state", "~/twin") + "  - {type: union, from: [in, twin]}\n" + TOTALS);
        workspace.run(pipeline);
        FileUtils.deleteDirectory(workspace.path("twin").toFile());
        assertThat(workspace.refusal(2, pipeline)).contains("there are no offsets in twin");
    }

    @Test
    void offsetsThatAreGoneAndStateThatNoLongerFitsAreErrors() throws Exception {
        kafka.send(topic, 0, row(1, "a"));
        workspace.run(stream(TOTALS));
        kafka.send(topic, 0, row(2, "a"), row(3, "a"), row(4, "a"));
        assertThat(workspace.refusal(2, stream(TOTALS.replace("max(id)", "min(id)"))))
                .contains("\"sums\" has changed since its state was kept");
        assertThat(workspace
                        .weir(
                                "validate",
                                workspace
                                        .pipeline(stream(TOTALS.replace("max(id)", "min(id)")))
                                        .toString())
                        .err())
                .contains("a run would be refused");
        assertThat(workspace.refusal(2, stream(TOTALS.replace("sums", "totals"))))
                .contains("state/sums.state is the state of a stage that the pipeline no longer has");
        assertThat(workspace.refusal(2, stream(TOTALS).replace(topic, kafka.topic(2))))
                .contains("has the offsets of the topic");

        Path offsets = workspace.path("state/offsets");
        String mark = Files.readString(offsets);
        Files.delete(offsets);
        assertThat(workspace.refusal(2, stream(TOTALS))).contains("there are no offsets in state");
        Files.writeString(offsets, mark);

        Path part = workspace
                .path("state/sums.state")
                .toFile()
                .listFiles((parent, name) -> name.startsWith("part"))[0]
                .toPath();
        byte[] whole = Files.readAllBytes(part);
        byte[] damaged = whole.clone();
        damaged[whole.length - 13] ^= 1;
        Files.write(part, damaged);
        assertThat(workspace.refusal(1, stream(TOTALS))).contains("is damaged");
        Files.write(part, whole);

        kafka.admin
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(3)))
                .all()
                .get();
        assertThat(workspace.refusal(2, stream(TOTALS)))
                .contains("would skip offsets 1 to 2 of partition 0", "put the line \"0 3\"");
        Files.writeString(offsets, mark.replace("\n0 1\n", "\n0 3\n"));
        workspace.run(stream(TOTALS));
        assertThat(workspace.lines("totals.csv")).contains("a,2,5,2.5,4");
    }

    @Test
    void onlyCommittedMessagesAreReadAndABatchHasItsLimit() throws Exception {
        String pipeline = stream("  - {type: write-file, path: ~/rows, format: jsonl, mode: append}\n")
                .replace("state:", "start: latest, max-messages: 2, state:");
        kafka.send(topic, 0, row(0, "before"));
        workspace.run(pipeline);
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, "{\"id\":1}".getBytes(UTF_8)))
                    .get();
            kafka.send(topic, 0, row(2, "a"), row(3, "a"));
            assertThat(workspace.run(pipeline).report().get("jobs").asInt()).isZero();
            producer.abortTransaction();
            // It waits for the abort's marker.
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, "{\"id\":4}".getBytes(UTF_8)))
                    .get();
            assertThat(workspace.run(pipeline).counts("in")).isEqualTo("1 in, 1 out, 0 errors");
            assertThat(workspace
                            .run("trigger: {every: 1ms}\n" + pipeline, "--batches", "3")
                            .counts("in"))
                    .isEqualTo("1 in, 1 out, 0 errors");
            producer.abortTransaction();
        }
        assertThat(workspace.lines("rows")).containsExactlyInAnyOrder(row(2, "a"), row(3, "a"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
        {type: distinct}, APPEND                                                       => a stream has no end
        {type: sort, by: k}, APPEND                                                    => a stream has no end
        {type: limit, rows: 1}, APPEND                                                 => a stream has no end
        {type: window, order-by: id, fields: {r: rank()}}, APPEND                      => a stream has no end
        {type: group-by, aggregates: {m: median(id)}}, REPLACE                         => keep every value
        {type: group-by, keys: k, emit: changed}, {type: group-by, keys: k}, REPLACE   => may follow `emit: changed`
        {type: group-by, keys: k, emit: changed}, {type: dedup, keys: k}, APPEND       => may follow `emit: changed`
        {type: group-by, keys: k, emit: changed}, REPLACE                              => must keep those of the earlier ones
        {type: group-by, keys: k}, APPEND                                              => all its records again
        REPLACE                                                                        => must keep those of the earlier ones
        {type: write-jdbc, url: 'jdbc:sqlite:~/d', table: t}                           => must keep those of the earlier ones
        FILE, {type: union, from: [in, file]}, APPEND                                  => would come again
        FILE, {type: join, from: [file, in], keys: k, kind: left}, APPEND              => no match in a stream
        {name: g, type: group-by, keys: k}, {name: c, type: check, rules: {r: k = 'a'}}, REPLACE, {type: write-file, from: c.errors, path: ~/e, format: jsonl, mode: append} => all its records again
        {type: group-by, keys: k, aggregates: {n: count(*)}}, {type: write-file, path: ~/o, format: csv, partition-by: n, mode: replace-partitions} => replace-all
        {type: parse-csv, field: k, columns: [a]}, APPEND                              => guess its types anew
        {type: parse-csv, field: k, schema: {a: long}}, APPEND                         => valid
        APPEND, FILE, {type: write-kafka, servers: 'unused:1', topic: t}               => all its records again
        {type: join, from: [in, in], keys: k}, APPEND                                  => joins a stream to a stream
        FILE, {type: join, from: [in, file], keys: k, kind: left}, APPEND              => valid
        {type: group-by, keys: k}, {type: sort, by: k}, {type: limit, rows: 1}, REPLACE => valid
        """)
    void validateRefusesWhatHasNoMeaningOnAStream(String stages, String message) throws Exception {
        workspace.write("k.csv", "k\na\n");
        String rest = stages.replace("FILE", "{name: file, type: read-file, path: ~/k.csv}")
                .replaceAll("APPEND|REPLACE", "{type: write-file, path: ~/o, format: csv, mode: $0}");
        Workspace.Result result = workspace.weir(
                "validate",
                workspace
                        .pipeline(stream("  - " + rest.replaceAll("}, \\{(?=type|name)", "}\n  - {")))
                        .toString());
        assertThat(result.out() + result.err()).contains(message);
        assertThat(result.status()).isEqualTo(message.equals("valid") ? 0 : 2);
    }

    @Test
    void aServerRunsANamedStreamThroughAFailureAndItsOwnRestart() throws Exception {
        String alerts = kafka.topic(1);
        workspace.write("in.csv", "k,name\na,Ann\n");
        String run;
        try (Server server = Rest.serve(workspace, Map.of("weir.runs.concurrency", "1"))) {
            Rest rest = new Rest(server.address(), workspace);
            rest.put("connections/bus", "{'type': 'kafka', 'servers': '" + kafka.servers + "'}");
            assertThat(rest.post("connections/bus/test", "").get("ok").asBoolean())
                    .isTrue();
            rest.put("streams/clicks", "{'format': 'text', 'connection': 'bus', 'topic': '" + topic + "'}");
            rest.put("streams/clicks/views/cells", "{'format': 'csv', 'schema': {'id': 'long', 'k': 'string'}}");
            rest.put("apps/live", """
                trigger: {every: 50ms}
                settings: {retries: {count: 1000, delay: 50ms}}
                notify: [{kafka: {connection: bus, topic: %s}, on: [running, killed]}]
                stages:
                  - {name: in, type: read-stream, stream: clicks, view: cells, state: ~/state}
                  - {name: names, type: read-file, path: ~/in.csv}
                  - {type: join, from: [in, names], keys: k}
                  - {name: sums, type: group-by, keys: name, aggregates: {total: sum(id)}}
                  - {type: write-file, path: ~/totals.csv, mode: replace, dataset: totals}
                """.formatted(alerts));
            kafka.send(topic, 0, "1,a");
            run = rest.start("live", "");
            rest.until(run, report -> report.get("written").asInt() == 1);
            rest.put("apps/other", "stages: [{type: read-file, path: ~/in.csv}, {type: write-log}]");
            rest.ended(rest.start("other", ""), "SUCCEEDED");
            assertThat(rest.get("streams/clicks/lineage").toString()).contains("dataset.default.totals");
            assertThat(rest.get("apps/live/workflows/main/metadata/properties")
                            .get("mode")
                            .asText())
                    .isEqualTo("streaming");

            Files.move(workspace.path("in.csv"), workspace.path("away"));
            rest.until(
                    run,
                    report ->
                            report.get("batches").findValues("failed").stream().anyMatch(JsonNode::booleanValue));
            kafka.send(topic, 1, "2,a");
            Files.move(workspace.path("away"), workspace.path("in.csv"));
            rest.until(run, report -> report.get("written").asInt() == 2);
        }
        kafka.send(topic, 0, "4,a");
        try (Server server = Rest.serve(workspace, Map.of())) {
            Rest rest = new Rest(server.address(), workspace);
            JsonNode report = rest.until(run, each -> each.get("written").asInt() == 3);
            assertThat(report.at("/stages/in/in").asInt()).isEqualTo(3);
            assertThat(report.get("batches").findValuesAsText("state")).contains("1");
            rest.post(run + "/stop", "");
            rest.ended(run, "KILLED");
        }
        assertThat(workspace.lines("totals.csv")).containsExactly("name,total", "Ann,7");
        assertThat(kafka.read(alerts))
                .extracting(notice -> notice.key() + notice.value().replaceAll(".*\"status\":\"(\\w+)\".*", " $1"))
                .containsExactly("live RUNNING", "live KILLED");
    }

    /** Each kill comes at a random moment of some batch. */
    @Test
    void killsWhileAProducerWritesLeaveEachRecordOnceAndExactTotals() throws Exception {
        String pipeline = "trigger: {every: 1ms}\n" + stream("""
              - {name: once, type: dedup, keys: id}
              - {type: write-jdbc, from: in, url: "jdbc:sqlite:~/all.db", table: t, mode: append}
              - {type: write-file, from: once, path: ~/rows, format: jsonl, mode: append}
              - {name: sums, type: group-by, from: in, keys: k, aggregates: {n: count(*), total: sum(id)}}
              - {type: write-file, path: ~/totals.csv, mode: replace}
            """);
        AtomicBoolean done = new AtomicBoolean();
        FutureTask<List<Integer>> producer = new FutureTask<>(() -> {
            List<Integer> sent = new ArrayList<>();
            for (Random random = new Random(1); !done.get(); Thread.sleep(10)) {
                int id = random.nextInt(5) == 0 ? random.nextInt(sent.size() + 1) : sent.size();
                kafka.send(topic, random.nextInt(2), row(id, "k" + id % 7));
                sent.add(id);
            }
            return sent;
        });
        new Thread(producer).start();
        List<String> command = Jars.launcher();
        command.addAll(List.of("run", workspace.pipeline(pipeline).toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("output").toFile()));
        builder.environment().put("WEIR_HOME", workspace.home().toString());
        Random random = new Random(2);
        try {
            for (int kill = 0; kill < Integer.getInteger("weir.test.kills", 6); kill++) {
                Set<Path> before = batchesWith(kill % 2 == 0 ? "job-1" : "staged");
                Process process = builder.start();
                try {
                    while (before.containsAll(batchesWith(kill % 2 == 0 ? "job-1" : "staged"))) {
                        assertThat(process.waitFor(1, TimeUnit.MILLISECONDS))
                                .as(() -> org.assertj.core.api.Assertions.contentOf(
                                        folder.resolve("output").toFile()))
                                .isFalse();
                    }
                    Thread.sleep(random.nextInt(kill % 2 == 0 ? 1500 : 200));
                } finally {
                    process.destroyForcibly().waitFor();
                }
            }
        } finally {
            done.set(true);
        }
        List<Integer> sent = producer.get();
        workspace.run(pipeline, "--batches", "1");

        assertThat(Queries.run("jdbc:sqlite:" + workspace.path("all.db"), "select id from t order by id"))
                .isEqualTo(sent.stream().sorted().map(String::valueOf).toList());
        assertThat(workspace.lines("rows").stream().sorted())
                .isEqualTo(sent.stream()
                        .distinct()
                        .map(id -> row(id, "k" + id % 7))
                        .sorted()
                        .toList());
        assertThat(workspace.lines("totals.csv").stream().skip(1))
                .containsExactlyInAnyOrderElementsOf(sent.stream()
                        .collect(Collectors.groupingBy(id -> id % 7, Collectors.summarizingLong(id -> id)))
                        .entrySet()
                        .stream()
                        .map(each -> "k" + each.getKey() + "," + each.getValue().getCount() + ","
                                + each.getValue().getSum())
                        .toList());
        assertThat(workspace.contents().keySet()).noneMatch(name -> name.contains(".weir"));
    }

    /** The folders of the batches that have got as far as to have this in them. */
    private Set<Path> batchesWith(String name) {
        return Stream.of(Objects.requireNonNullElse(
                        workspace.path(".rows.weir").toFile().listFiles(), new File[0]))
                .map(File::toPath)
                .filter(batch -> Files.exists(batch.resolve(name)))
                .collect(Collectors.toSet());
    }

    @Test
    void aQueryKeepsTheTotalsOfEachGroupByAndRefusesWhatItsStepsWould() throws Exception {
        workspace.write("names.csv", "k,name\na,Ann\nb,Bo\n");
        String pipeline = stream("""
              - {name: names, type: read-file, path: ~/names.csv}
              - name: q
                type: query
                from: [in, names]
                sql: select name, sum(id) as total, (select count(*) from "in") as n from "in" join names using (k) group by name order by name
              - {type: write-file, path: ~/totals.csv, mode: replace}
            """);
        kafka.send(topic, 0, row(1, "a"), row(2, "b"));
        workspace.run(pipeline);
        kafka.send(topic, 1, row(4, "a"));
        assertThat(workspace.run(pipeline).counts("q")).isEqualTo("3 in, 2 out, 0 errors");
        assertThat(workspace.lines("totals.csv")).containsExactly("name,total,n", "Ann,5,3", "Bo,2,3");
        assertThat(workspace.refusal(2, pipeline.replace("sum(id)", "sum(id + id)")))
                .contains("q.group");
        assertThat(workspace.refusal(2, pipeline.replace("sum(id)", "median(id)")))
                .contains("stage \"q\" would have to keep every value");
    }

    @Test
    void aStreamAppendsToOneTableAndMergesIntoAnotherOnceThoughItsDriverDies() throws Exception {
        String pipeline = stream("""
              - {type: write-table, path: ~/log, mode: append}
              - {type: write-table, from: in, path: ~/latest, mode: merge, keys: k, order-by: id desc}
            """);
        kafka.send(topic, 0, row(1, "a"), row(2, "b"));
        workspace.run(pipeline);
        kafka.send(topic, 0, row(3, "a"), row(4, "a"));
        InjectedFaultsTest.dieAt("COMMITTED-sink", workspace, pipeline, Map.of());
        kafka.send(topic, 0, row(5, "c"));
        workspace.run(pipeline);
        assertThat(new TableFixture(workspace, "path: ~/log", List.of()).rows())
                .containsExactly("1,a", "2,b", "3,a", "4,a", "5,c");
        assertThat(new TableFixture(workspace, "path: ~/latest", List.of()).rows())
                .containsExactly("2,b", "4,a", "5,c");
    }
}
